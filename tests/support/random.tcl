# Seeded choices, so that a failure can be repeated.

namespace eval random {}

proc random::seed {seed} {
    expr {srand($seed)}
    # The first numbers after a small seed are small too.
    expr {rand() + rand()}
    return
}

proc random::below {limit} {
    expr {entier(rand() * $limit)}
}

proc random::pick {choices} {
    lindex $choices [below [llength $choices]]
}
