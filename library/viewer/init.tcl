# The package eventbase::viewer: the timeline and histogram widgets.

package require Tk 8.6-

::eventbase::Need viewer/png viewer/timeline viewer/gestures viewer/tooltip viewer/histogram

package provide eventbase::viewer [package present eventbase]
