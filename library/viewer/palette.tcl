# The colours of a timeline. `looks` colours each state (EbShownState) and `signs` each marker shape
# (EbShape), in the order of generic/timeline/style.h. `hues` tell a CPU's contexts apart.

namespace eval ::eventbase::timeline {
    # The event classes that have their own marker shape, as an index into EbShape. Any other class
    # borrows a shape that this log does not use, or else gets the ring, which is 5.
    variable shapes {sem 0  mem 1  user 2  msgq 3  task 4  sig 6  tick 7  int 7}

    variable palettes {
        light {
            paper 0xffffff  stripe 0xf6f7f9  band 0xeef0f3  grid 0xe4e7ec  rule 0xc6cbd3
            text 0x1d2430  muted 0x667080  onBar 0xffffff  focus 0xe4eefc
            link 0x8c96a5  arrow 0x27303f  selection 0x1f6feb  mark 0xd12f3f  cursor 0x1f6feb
            path 0xd4149c  release 0x0e7c86  deadline 0xc2182b  end 0x27303f  heading 0xeef0f3
            series 0x2563c9  caveat 0x9a5b00
            looks {
                inherited 0xd9363e  running 0x1f9d61  locked 0x0f6b78  interrupt 0x8b4fd1
                idle 0xb4bbc6  ready 0xf0a11a  pended 0x7fa6dc  delayed 0x9aa3b1
                suspended 0xb58a6a  unknown 0x9aa3b1
            }
            signs {0x2563c9 0x9a6a12 0xd6288c 0x0e8f9e 0x4b5565 0x7a8494 0xd9363e 0x8b4fd1}
            hues {0x2f7dd1 0x1f9160 0xc46a1a 0x15889b 0xbf4777 0x6e8420 0x5563c9 0x96684a}
        }
        dark {
            paper 0x16191f  stripe 0x1b1f26  band 0x22272f  grid 0x282d37  rule 0x424a57
            text 0xdfe4ec  muted 0x919baa  onBar 0x101318  focus 0x1f2f48
            link 0x6f7a8a  arrow 0xe6ebf2  selection 0x5a9cff  mark 0xff7480  cursor 0x5a9cff
            path 0xff5fd2  release 0x4fd0dc  deadline 0xff6672  end 0xe6ebf2  heading 0x272d37
            series 0x6ea8ff  caveat 0xf2b13d
            looks {
                inherited 0xf55d64  running 0x38c281  locked 0x3fb5c6  interrupt 0xb085ee
                idle 0x4d5562  ready 0xf2b13d  pended 0x4c6f9f  delayed 0x687282
                suspended 0x97755b  unknown 0x7d8796
            }
            signs {0x6ea8ff 0xdcae55 0xff6fbd 0x46c8d6 0xb7c0cd 0x8c96a5 0xff7480 0xb085ee}
            hues {0x6aaaf0 0x54c794 0xeda05a 0x4fc0d2 0xea86ac 0xaec45c 0x939df0 0xcba283}
        }
    }
}

proc ::eventbase::timeline::Palette {theme} {
    variable palettes
    if {![dict exists $palettes $theme]} {
        throw {EVENTBASE VALUE theme} "bad theme \"$theme\": must be light or dark"
    }
    dict get $palettes $theme
}
