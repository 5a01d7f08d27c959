# Finds files for a load: above all the .e files that define the events of a VxWorks revision.
#
# A revision is eight hex digits, such as b0b00002. To give every VxWorks 5.x log your own events:
#
#     eventbase::addFolder b0b0* /project/events

namespace eval ::eventbase {
    # Patterns of revisions, each followed by a folder. Later definitions replace earlier ones.
    variable folders {}
    variable builtInFiles {}
}

proc ::eventbase::addFolder {revisionPattern folder} {
    variable folders
    set folder [LiteralPath $folder]
    if {![file isdirectory $folder]} {
        throw [list EVENTBASE LOOKUP folder $folder] "\"$folder\" is not a folder"
    }
    lappend folders $revisionPattern [file normalize $folder]
    return
}

eventbase::addFolder b0b0* [file join $::eventbase::library events vxworks5]
eventbase::addFolder b1c?* [file join $::eventbase::library events vxworks6]
eventbase::addFolder b1c2* [file join $::eventbase::library events vxworks7]

proc ::eventbase::FilesForRevision {revision} {
    variable folders
    set matching [lmap {pattern folder} $folders {
        if {![string match -nocase $pattern $revision]} continue
        set folder
    }]
    # An installed WindView comes right after the built-in files.
    if {[string match b0b0* $revision] && [info exists ::env(WIND_BASE)]} {
        set matching [linsert $matching 1 \
            [file join $::env(WIND_BASE) host resource tcl app-config WindView vxworks]]
    }
    concat {*}[lmap folder $matching {FilesInKnownFolder $folder}]
}

# A cached path object keeps its normalized form, which is slow to compute on Windows. Only the
# built-in folders are cached, as other folders may change.
proc ::eventbase::FilesInKnownFolder {folder} {
    variable builtInFiles
    variable library
    if {[string first $library/ $folder] != 0} {
        return [FilesInFolder $folder]
    }
    if {![dict exists $builtInFiles $folder]} {
        dict set builtInFiles $folder [FilesInFolder $folder]
    }
    dict get $builtInFiles $folder
}

proc ::eventbase::FilesInFolder {folder} {
    lsort [glob -nocomplain -types f -directory $folder {*.[eE]}]
}

# For EbHost. A request is a list of the folder, a type as `glob` takes it, and the patterns.
proc ::eventbase::ListFolder {request} {
    lassign $request folder type patterns
    lsort -dictionary [glob -nocomplain -types $type -directory [file join $folder] {*}$patterns]
}

proc ::eventbase::BuiltInFiles {pattern} {
    glob -directory [file join $::eventbase::library events] $pattern
}

# A regular expression for the extension of any format that has this ability, or of any at all.
proc ::eventbase::ExtensionPattern {{ability *}} {
    set extensions [lmap format [dict values [Formats]] {
        if {$ability ne "*" && $ability ni [dict get $format abilities]} continue
        dict get $format extensions
    }]
    return (?:[string map {. {\.}} [join [concat {*}$extensions] |]])
}

# The value of -definitions is a list of files and folders, or one path with spaces in it.
proc ::eventbase::DefinitionPaths {value} {
    if {[file exists [LiteralPath $value]]} {
        return [list [LiteralPath $value]]
    }
    lmap path $value {LiteralPath $path}
}

proc ::eventbase::FilesAtPaths {paths} {
    concat {*}[lmap path [DefinitionPaths $paths] {
        set files [if {[file isdirectory $path]} {FilesInFolder $path} else {list $path}]
        if {[llength $files] == 0} {
            throw [list EVENTBASE LOOKUP definitions $path] "the folder \"$path\" has no .e files"
        }
        set files
    }]
}
