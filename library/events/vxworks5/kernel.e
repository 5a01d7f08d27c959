# VxWorks 5.x: the scheduler, interrupts, and the kernel's own steps.

wvEvent EVENT_WIND_EXIT_DISPATCH 52 {-nosearch} {UINT32 taskId  UINT32 priority}
wvEvent EVENT_WIND_EXIT_NODISPATCH 53 {-nosearch} {UINT32 priority}
wvEvent EVENT_WIND_EXIT_DISPATCH_PI 54 {-nosearch} {UINT32 taskId  UINT32 priority}
wvEvent EVENT_WIND_EXIT_NODISPATCH_PI 55 {-nosearch} {UINT32 priority}
wvEvent EVENT_WIND_EXIT_IDLE 56 {-nosearch} {}
wvEvent EVENT_TASKLOCK 57 {-name=taskLock -class=task} {}
wvEvent EVENT_TASKUNLOCK 58 {-name=taskUnlock -class=task} {}
wvEvent EVENT_TICKANNOUNCE 59 {-name=tickAnnounce -class=tick} {}
wvEvent EVENT_EXCEPTION 60 {-name=exception -class=sig} {UINT32 exception}
wvEvent EVENT_TASK_STATECHANGE 61 {-nosearch} {UINT32 taskId*  UINT32 newState}
wvEvent EVENT_STATECHANGE 70 {-name=stateChange -nosearch} {}
wvEvent EVENT_VALUE 72 {-name=value} {UINT32 value}
wvEvent EVENT_INT_EXIT_K 100 {-name=intExitK -class=int} {}
wvEvent EVENT_INT_EXIT 101 {-name=intExit -class=int} {}
wvEvent EVENT_INT_ENT 102-598 {-name=intEnt-%d -class=int -nosearch} {}
wvEvent EVENT_PPC_DEC_INT_ENT 599 {-name=intEntDec -class=int -nosearch} {}
wvEvent EVENT_WINDSPAWN 600 {-notimestamp -nosearch} {UINT32 taskId*  UINT32 priority}
wvEvent EVENT_WINDDELETE 601 {-notimestamp -nosearch} {UINT32 taskId*}
wvEvent EVENT_WINDSUSPEND 602 {-notimestamp -nosearch} {UINT32 taskId*}
wvEvent EVENT_WINDRESUME 603 {-notimestamp -nosearch} {UINT32 taskId*}
wvEvent EVENT_WINDPRIORITYSETRAISE 604 {-notimestamp -nosearch} {
    UINT32 taskId*  UINT32 oldPriority  UINT32 priority
}
wvEvent EVENT_WINDPRIORITYSETLOWER 605 {-notimestamp -nosearch} {
    UINT32 taskId*  UINT32 oldPriority  UINT32 priority
}
wvEvent EVENT_WINDSEMDELETE 606 {-notimestamp -nosearch} {UINT32 semId*}
wvEvent EVENT_WINDTICKANNOUNCETMRSLC 607 {-name=tick_timeslice -class=tick -notimestamp} {}
wvEvent EVENT_WINDTICKANNOUNCETMRWD 608 {-name=tick_wd -class=tick -notimestamp} {UINT32 wdId*}
wvEvent EVENT_WINDDELAY 609 {-notimestamp -nosearch} {UINT32 ticks}
wvEvent EVENT_WINDUNDELAY 610 {-notimestamp -nosearch} {UINT32 taskId*}
wvEvent EVENT_WINDWDSTART 611 {-notimestamp -nosearch} {UINT32 wdId*}
wvEvent EVENT_WINDWDCANCEL 612 {-notimestamp -nosearch} {UINT32 wdId*}
wvEvent EVENT_WINDPENDQGET 613 {-notimestamp -nosearch} {UINT32 taskId*}
wvEvent EVENT_WINDPENDQFLUSH 614 {-notimestamp -nosearch} {UINT32 taskId*}
wvEvent EVENT_WINDPENDQPUT 615 {-notimestamp -nosearch} {}
wvEvent EVENT_WINDPENDQTERMINATE 617 {-notimestamp -nosearch} {UINT32 taskId*}
wvEvent EVENT_WINDTICKUNDELAY 618 {-name=tick_undelay -class=tick -notimestamp} {UINT32 taskId*}
wvEvent EVENT_OBJ_TASK 619 {-notimestamp -nosearch} {UINT32 taskId*}
wvEvent EVENT_OBJ_SEMGIVE 620 {-notimestamp -nosearch} {UINT32 semId*}
wvEvent EVENT_OBJ_SEMTAKE 621 {-notimestamp -nosearch} {UINT32 semId*}
wvEvent EVENT_OBJ_SEMFLUSH 622 {-notimestamp -nosearch} {UINT32 semId*}
wvEvent EVENT_OBJ_MSGSEND 623 {-notimestamp -nosearch} {UINT32 msgQId*}
wvEvent EVENT_OBJ_MSGRECEIVE 624 {-notimestamp -nosearch} {UINT32 msgQId*}
wvEvent EVENT_OBJ_MSGDELETE 625 {-notimestamp -nosearch} {UINT32 msgQId*}
wvEvent EVENT_OBJ_SIGPAUSE 626 {-notimestamp -nosearch} {UINT32 taskId}
wvEvent EVENT_OBJ_SIGSUSPEND 627 {-notimestamp -nosearch} {UINT32 sigset}
wvEvent EVENT_OBJ_SIGKILL 628 {-notimestamp -nosearch} {UINT32 taskId}
wvEvent EVENT_WINDTICKTIMEOUT 631 {-name=tick_timeout -class=tick -notimestamp} {UINT32 taskId}
wvEvent EVENT_OBJ_SIGWAIT 632 {-notimestamp -nosearch} {UINT32 taskId}
wvEvent EVENT_OBJ_EVENTSEND 635 {-notimestamp -nosearch} {}
wvEvent EVENT_OBJ_EVENTRECEIVE 636 {-notimestamp -nosearch} {}
