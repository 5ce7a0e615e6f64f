# Reads lines of "user.c definer.c symbol", with paths that start in src/. It needs layers.awk.

{
    split($1, user, "/")
    split($2, definer, "/")
}

level[definer[1]] > level[user[1]] {
    print $1 " reaches up to " $3 " in " $2
    failed = 1
}

END { exit failed }
