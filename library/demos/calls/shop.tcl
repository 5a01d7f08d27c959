# The script of shop.c, which supplies the command `price`.

proc receipt {} {
    tailcall line 1
}

proc line {item} {
    return "item $item: [price $item]"
}

# The slow one: it asks for each price anew.
proc invoice {} {
    set total 0
    coroutine nextItem items 200
    while {[set item [nextItem]] ne ""} {
        try {
            incr total [checkedPrice $item]
        } trap {SHOP SOLDOUT} {} {}
    }
    return "total: $total"
}

proc items {count} {
    yield
    for {set item 1} {$item <= $count} {incr item} {
        yield $item
    }
}

proc checkedPrice {item} {
    if {$item % 50 == 0} {
        throw {SHOP SOLDOUT} "item $item is sold out"
    }
    price $item
}
