# Finds the files of Common Trace Format traces, for wvEventBaseLoad. A request is a list of the
# path and the value of -definitions.

::eventbase::Need common

namespace eval ::eventbase::ctf {
    namespace path ::eventbase

    variable metadataNames {metadata metadata.gz}
    variable deepestFolder 32
    variable mostFolders 100000
}

# Returns the size of the traces, and then a kind, a path, a name and a size for each file to read.
proc ::eventbase::PlanTrace {request} {
    lassign $request path definitions
    lassign [ctf::SortDefinitions $definitions] metadata mappings unused
    set plan {}
    foreach file $unused {
        lappend plan unused $file $file 0
    }
    foreach file [lsort [glob -directory [file join $::eventbase::library events maps] *.map]] {
        lappend plan builtIn $file $file 0
    }
    foreach file $mappings {
        lappend plan mapping $file $file 0
    }
    set size 0
    foreach {kind file name} [ctf::TraceFiles $path $metadata] {
        lappend plan $kind $file $name [file size $file]
        incr size [lindex $plan end]
    }
    list $size {*}$plan
}

# Whether a path is meant as a trace, though -format does not say so.
proc ::eventbase::IsTrace {request} {
    lassign $request path definitions
    if {[file isdirectory $path] || [ctf::IsMetadata $path] ||
            ([ctf::Head $path 4] in {\xc1\x1f\xfc\xc1 \xc1\xfc\x1f\xc1} &&
            [ctf::MetadataIn [file dirname $path]] ne "")} {
        return 1
    }
    expr {[lindex [ctf::SortDefinitions $definitions] 0] ne ""}
}

# The folder's own metadata, or nothing.
proc ::eventbase::ctf::MetadataIn {folder} {
    variable metadataNames
    foreach name $metadataNames {
        if {[file isfile [file join $folder $name]]} {
            return [file join $folder $name]
        }
    }
}

# Leaves a pipe alone, and any error to whoever reads the file in earnest.
proc ::eventbase::ctf::Head {path count} {
    if {![file isfile $path] || [catch {OpenFile $path rb} channel]} return
    try {read $channel $count} on error {} {} finally {close $channel}
}

proc ::eventbase::ctf::IsMetadata {path} {
    variable metadataNames
    expr {[file tail $path] in $metadataNames
        || [regexp {^(/\* CTF|\x1e\s*\{|\x57\x1d\xd1\x75|\x75\xd1\x1d\x57)} [Head $path 16]]}
}

# Returns the metadata, or nothing, the mappings, and the paths that hold neither.
proc ::eventbase::ctf::SortDefinitions {paths} {
    set metadata {}
    set mappings {}
    set unused {}
    foreach path [DefinitionPaths $paths] {
        set files [list $path]
        if {[file isdirectory $path]} {
            set files [lsort [glob -nocomplain -types f -directory $path *.map]]
            lappend files {*}[NonEmpty [list [MetadataIn $path]]]
        }
        if {[llength $files] == 0} {
            lappend unused $path
        }
        foreach file $files {
            if {[IsMetadata $file]} {
                set metadata $file
            } elseif {![string equal -nocase [file extension $file] .e]} {
                lappend mappings $file
            } else {
                lappend unused $file
            }
        }
    }
    list $metadata $mappings $unused
}

proc ::eventbase::ctf::TraceFiles {path metadata} {
    file stat $path status
    if {$status(type) ne "directory" && ![IsMetadata $path]} {
        if {$metadata eq "" && [set metadata [MetadataIn [file dirname $path]]] eq ""} {
            throw [list EVENTBASE FORMAT $path 0] "$path: a Common Trace Format stream needs its\
                metadata: put that beside it, or name it with -definitions"
        }
        set name [file tail $path]
        set index [Get [Indexes [file dirname $path]] [regsub {\.gz$} $name ""]]
        set files [list metadata $metadata $metadata stream $path $name]
        if {$index ne ""} {
            lappend files index $index $name
        }
        return $files
    }
    if {$status(type) ne "directory"} {
        return [OneTrace [file dirname $path] "" [Either $metadata $path] $path]
    }
    set seen {}
    set files [Search $path "" $metadata 0 seen]
    if {[llength $files] == 0 && $metadata ne ""} {
        return [OneTrace $path "" $metadata $metadata]
    }
    if {[llength $files] == 0} {
        throw [list EVENTBASE FORMAT $path 0] "$path: this folder holds no Common Trace Format\
            trace: there is no file \"metadata\" in or below it"
    }
    return $files
}

# A dict from the name of each stream that LTTng has indexed to its index.
proc ::eventbase::ctf::Indexes {folder} {
    set indexes {}
    foreach file [lsort -dictionary \
            [glob -nocomplain -types f -directory [file join $folder index] *.idx *.idx.gz]] {
        regexp {([^/]*)\.idx(?:\.gz)?$} $file -> name
        dict set indexes $name $file
    }
    return $indexes
}

# The streams are the files of a trace's folder, but for hidden ones, mappings and metadata. An
# index comes right after its stream.
proc ::eventbase::ctf::OneTrace {folder prefix metadata ownMetadata} {
    variable metadataNames
    set files [list metadata $metadata $metadata]
    set others [list {*}$metadataNames [file tail $ownMetadata]]
    set indexes [Indexes $folder]
    foreach path [lsort -dictionary [glob -nocomplain -types f -directory $folder *]] {
        set name [FileName $path]
        if {$name ni $others && [file extension $path] ne ".map"} {
            lappend files stream $path $prefix$name
            set plainName [regsub {\.gz$} $name ""]
            if {[dict exists $indexes $plainName]} {
                lappend files index [dict get $indexes $plainName] $prefix$name
                dict unset indexes $plainName
            }
        }
    }
    dict for {name index} $indexes {
        lappend files index $index $prefix$name
    }
    return $files
}

# `seenName` is a dict of the folders that have been searched, as links may lead back to them.
proc ::eventbase::ctf::Search {folder prefix metadata depth seenName} {
    variable deepestFolder
    variable mostFolders
    upvar 1 $seenName seen
    set realFolder [RealPath $folder]
    if {[dict exists $seen $realFolder]} return
    dict set seen $realFolder {}
    if {$depth > $deepestFolder || [dict size $seen] > $mostFolders} {
        throw {EVENTBASE LIMIT folders} "$folder: traces are looked for in at most $mostFolders\
            folders, $deepestFolder deep"
    }
    set own [MetadataIn $folder]
    set files {}
    if {$own ne ""} {
        set files [OneTrace $folder $prefix [Either $metadata $own] $own]
    }
    foreach path [lsort -dictionary [glob -nocomplain -types d -directory $folder *]] {
        lappend files {*}[Search $path $prefix[FileName $path]/ $metadata [expr {$depth + 1}] seen]
    }
    return $files
}
