# The package eventbase::viewer: the timeline widget.

package require Tk 8.6-

::eventbase::Need viewer/png viewer/timeline viewer/gestures viewer/tooltip

package provide eventbase::viewer [package present eventbase]
