# VxWorks 6.9 and 7: the scheduler, interrupts, and the kernel's own steps.

wvEvent EVENT_WIND_EXIT_DISPATCH 52 {-nosearch} {WORD taskId  WORD priority}
wvEvent EVENT_WIND_EXIT_NODISPATCH 53 {-nosearch} {WORD value}
wvEvent EVENT_WIND_EXIT_DISPATCH_PI 54 {-nosearch} {WORD taskId  WORD priority}
wvEvent EVENT_WIND_EXIT_NODISPATCH_PI 55 {-nosearch} {WORD value}
wvEvent EVENT_WIND_EXIT_IDLE 56 {-nosearch} {}
wvEvent EVENT_TASKLOCK 57 {-name=taskLock -class=task} {}
wvEvent EVENT_TASKUNLOCK 58 {-name=taskUnlock -class=task} {}
wvEvent EVENT_TICKANNOUNCE 59 {-name=tickAnnounce -class=tick} {}
wvEvent EVENT_EXCEPTION 60 {-name=exception -class=sig} {WORD exception}
wvEvent EVENT_TASK_STATECHANGE 61 {-nosearch} {WORD taskId*  WORD oldState  WORD newState}
wvEvent EVENT_STATECHANGE 70 {-name=stateChange -nosearch} {}
wvEvent EVENT_TASKUNLOCK_ZERO 74 {-name=taskUnlock -class=task} {}
wvEvent EVENT_TASKUNLOCK_NONZERO 75 {-name=taskUnlock -class=task} {}
wvEvent EVENT_QJOB_START 76 {-name=workQueueJobStart -class=task} {}
wvEvent EVENT_QJOB_END 77 {-name=workQueueJobEnd -class=task} {}
wvEvent EVENT_INT_EXIT_K 100 {-name=intExitK -class=int} {}
wvEvent EVENT_INT_EXIT 101 {-name=intExit -class=int} {}
wvEvent EVENT_INT_ENT 102-597 {-name=intEnt-%d -class=int -nosearch} {}
wvEvent EVENT_HARDWARE_WATCHDOG_INT 598 {-name=intEntWatchdog -class=int} {}
wvEvent EVENT_TIMER_INT 599 {-name=intEntTimer -class=int} {}
wvEvent EVENT_WINDSPAWN 600 {-notimestamp -nosearch} {WORD taskId*  WORD priority}
wvEvent EVENT_WINDDELETE 601 {-notimestamp -nosearch} {WORD taskId*}
wvEvent EVENT_WINDSUSPEND 602 {-notimestamp -nosearch} {WORD taskId*}
wvEvent EVENT_WINDRESUME 603 {-notimestamp -nosearch} {WORD taskId*}
wvEvent EVENT_WINDPRIORITYSETRAISE 604 {-notimestamp -nosearch} {
    WORD taskId*  WORD oldPriority  WORD priority
}
wvEvent EVENT_WINDPRIORITYSETLOWER 605 {-notimestamp -nosearch} {
    WORD taskId*  WORD oldPriority  WORD priority
}
wvEvent EVENT_WINDSEMDELETE 606 {-notimestamp -nosearch} {WORD semId*}
wvEvent EVENT_WINDTICKANNOUNCETMRSLC 607 {-name=tick_timeslice -class=tick -notimestamp} {}
wvEvent EVENT_WINDTICKANNOUNCETMRWD 608 {-name=tick_wd -class=tick -notimestamp} {WORD wdId*}
wvEvent EVENT_WINDDELAY 609 {-notimestamp -nosearch} {WORD ticks}
wvEvent EVENT_WINDUNDELAY 610 {-notimestamp -nosearch} {WORD taskId*}
wvEvent EVENT_WINDWDSTART 611 {-notimestamp -nosearch} {WORD wdId*}
wvEvent EVENT_WINDWDCANCEL 612 {-notimestamp -nosearch} {WORD wdId*}
wvEvent EVENT_WINDPENDQGET 613 {-notimestamp -nosearch} {WORD taskId*}
wvEvent EVENT_WINDPENDQFLUSH 614 {-notimestamp -nosearch} {WORD taskId*}
wvEvent EVENT_WINDPENDQPUT 615 {-notimestamp -nosearch} {}
wvEvent EVENT_WINDPENDQTERMINATE 617 {-notimestamp -nosearch} {WORD taskId*}
wvEvent EVENT_WINDTICKUNDELAY 618 {-name=tick_undelay -class=tick -notimestamp} {WORD taskId*}
wvEvent EVENT_OBJ_TASK 619 {-notimestamp -nosearch} {WORD taskId*}
wvEvent EVENT_OBJ_SEMGIVE 620 {-notimestamp -nosearch} {WORD semId*}
wvEvent EVENT_OBJ_SEMTAKE 621 {-notimestamp -nosearch} {WORD semId*}
wvEvent EVENT_OBJ_SEMFLUSH 622 {-notimestamp -nosearch} {WORD semId*}
wvEvent EVENT_OBJ_MSGSEND 623 {-notimestamp -nosearch} {WORD msgQId*}
wvEvent EVENT_OBJ_MSGRECEIVE 624 {-notimestamp -nosearch} {WORD msgQId*}
wvEvent EVENT_OBJ_MSGDELETE 625 {-notimestamp -nosearch} {WORD msgQId*}
wvEvent EVENT_OBJ_SIGPAUSE 626 {-notimestamp -nosearch} {WORD taskId}
wvEvent EVENT_OBJ_SIGSUSPEND 627 {-notimestamp -nosearch} {WORD sigset}
wvEvent EVENT_OBJ_SIGKILL 628 {-notimestamp -nosearch} {WORD taskId}
wvEvent EVENT_WINDSTOP 629 {-name=windStop -class=task -notimestamp} {WORD taskId*}
wvEvent EVENT_WINDCONT 630 {-name=windCont -class=task -notimestamp} {WORD taskId*}
wvEvent EVENT_WINDTICKTIMEOUT 631 {-name=tick_timeout -class=tick -notimestamp} {WORD taskId}
wvEvent EVENT_OBJ_SIGWAIT 632 {-notimestamp -nosearch} {WORD taskId}
wvEvent EVENT_OBJ_EVENTSEND 635 {-notimestamp -nosearch} {}
wvEvent EVENT_OBJ_EVENTRECEIVE 636 {-notimestamp -nosearch} {}
wvEvent EVENT_OBJ_WINDROTATE 646 {-notimestamp -nosearch} {WORD priority}
wvEvent EVENT_OBJ_SEMRTAKE 647 {-notimestamp -nosearch} {WORD semId*}
wvEvent EVENT_OBJ_SEMWTAKE 648 {-notimestamp -nosearch} {WORD semId*}
wvEvent EVENT_DYNAMIC_EVENT_DESCRIPTION 999 {-class=wrsv_core_events -notimestamp -nosearch} {
    UINT32 id  STRINGZ name  STRINGZ xml
}
