# What can be asked in SQL, for completion and help.

::eventbase::Need rows

# A dict from each table to the columns that `select *` gives.
proc ::eventbase::SqlSchema {base} {
    variable analyses
    set tables {events contexts states objects gaps}
    foreach name [dict keys $analyses] {
        lappend tables $name ${name}_list
    }
    set schema {}
    foreach table $tables {
        dict set schema $table [dict keys [$base sql "select * from \"$table\"" -describe]]
    }
    return $schema
}
