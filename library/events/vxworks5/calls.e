# VxWorks 5.x: calls on tasks, semaphores, queues, memory and other kernel objects.

wvEvent EVENT_TASKSPAWN 10000 {-name=taskSpawn -class=task} {
    UINT32 options  UINT32 entryPt  UINT32 stackSize  UINT32 priority  UINT32 taskId*
}
wvEvent EVENT_TASKDESTROY 10001 {-name=taskDelete -class=task} {UINT32 safeCnt  UINT32 taskId*}
wvEvent EVENT_TASKDELAY 10002 {-name=taskDelay -class=task} {UINT32 ticks}
wvEvent EVENT_TASKPRIORITYSET 10003 {-name=taskPrioritySet -class=task} {
    UINT32 oldPri  UINT32 newPri  UINT32 taskId*
}
wvEvent EVENT_TASKSUSPEND 10004 {-name=taskSuspend -class=task} {UINT32 taskId*}
wvEvent EVENT_TASKRESUME 10005 {-name=taskResume -class=task} {UINT32 priority  UINT32 taskId*}
wvEvent EVENT_TASKSAFE 10006 {-name=taskSafe -class=task} {UINT32 safeCnt  UINT32 taskId*}
wvEvent EVENT_TASKUNSAFE 10007 {-name=taskUnsafe -class=task} {UINT32 safeCnt  UINT32 taskId*}
wvEvent EVENT_SEMBCREATE 10008 {-name=semBCreate -class=sem} {
    UINT32 semOwner  UINT32 options  UINT32 semId*
}
wvEvent EVENT_SEMCCREATE 10009 {-name=semCCreate -class=sem} {
    UINT32 initialCount  UINT32 options  UINT32 semId*
}
wvEvent EVENT_SEMDELETE 10010 {-name=semDelete -class=sem} {
    UINT32 qHead  UINT32 recurse  UINT32 state  UINT32 semId*
}
wvEvent EVENT_SEMFLUSH 10011 {-name=semFlush -class=sem} {
    UINT32 qHead  UINT32 recurse  UINT32 state  UINT32 semId*
}
wvEvent EVENT_SEMGIVE 10012 {-name=semGive -class=sem} {
    UINT32 recurse  UINT32 semOwner  UINT32 semId*
}
wvEvent EVENT_SEMMCREATE 10013 {-name=semMCreate -class=sem} {
    UINT32 semOwner  UINT32 options  UINT32 semId*
}
wvEvent EVENT_SEMMGIVEFORCE 10014 {-name=semMGiveForce -class=sem} {
    UINT32 semOwner  UINT32 options  UINT32 semId*
}
wvEvent EVENT_SEMTAKE 10015 {-name=semTake -class=sem} {
    UINT32 recurse  UINT32 semOwner  UINT32 semId*
}
wvEvent EVENT_WDCREATE 10016 {-name=wdCreate -class=wd} {UINT32 wdId*}
wvEvent EVENT_WDDELETE 10017 {-name=wdDelete -class=wd} {UINT32 wdId*}
wvEvent EVENT_WDSTART 10018 {-name=wdStart -class=wd} {UINT32 delay  UINT32 wdId*}
wvEvent EVENT_WDCANCEL 10019 {-name=wdCancel -class=wd} {UINT32 wdId*}
wvEvent EVENT_MSGQCREATE 10020 {-name=msgQCreate -class=msgq} {
    UINT32 options  UINT32 maxMsgLen  UINT32 maxMsg  UINT32 msgQId*
}
wvEvent EVENT_MSGQDELETE 10021 {-name=msgQDelete -class=msgq} {UINT32 msgQId*}
wvEvent EVENT_MSGQRECEIVE 10022 {-name=msgQReceive -class=msgq} {
    UINT32 timeout  UINT32 bufSize  UINT32 buffer  UINT32 msgQId*
}
wvEvent EVENT_MSGQSEND 10023 {-name=msgQSend -class=msgq} {
    UINT32 priority  UINT32 timeout  UINT32 bufSize  UINT32 buffer  UINT32 msgQId*
}
wvEvent EVENT_SIGNAL 10024 {-name=signal -class=sig} {UINT32 handler  UINT32 signo*}
wvEvent EVENT_SIGSUSPEND 10025 {-name=sigsuspend -class=sig} {UINT32 pSet}
wvEvent EVENT_PAUSE 10026 {-name=pause -class=sig} {UINT32 taskId}
wvEvent EVENT_KILL 10027 {-name=kill -class=sig} {UINT32 taskId  UINT32 signo}
wvEvent EVENT_SAFE_PEND 10028 {-name=safePend -class=task -notimestamp} {UINT32 taskId*}
wvEvent EVENT_SIGWRAPPER 10029 {-name=sigwrapper -class=sig} {UINT32 taskId*  UINT32 signo}
wvEvent EVENT_MEMALLOC 10030 {-name=memPartAlignedAlloc -class=mem} {
    UINT32 nBytes  UINT32 nBytesPlusHeaderAlign  UINT32 pBlock  UINT32 partId*
}
wvEvent EVENT_MEMFREE 10031 {-name=memPartFree -class=mem} {
    UINT32 nBytesPlusHeaderAlign  UINT32 pBlock  UINT32 partId*
}
wvEvent EVENT_MEMPARTCREATE 10032 {-name=memPartCreate -class=mem} {UINT32 poolSize  UINT32 partId*}
wvEvent EVENT_MEMREALLOC 10033 {-name=memPartRealloc -class=mem} {
    UINT32 nBytes  UINT32 nBytesPlusHeaderAlign  UINT32 pBlock  UINT32 partId*
}
wvEvent EVENT_MEMADDTOPOOL 10034 {-name=memPartAddToPool -class=mem} {
    UINT32 poolSize  UINT32 partId*
}
wvEvent EVENT_EVENTSEND 10057 {-name=eventSend -class=event} {UINT32 events  UINT32 taskId}
wvEvent EVENT_EVENTRECEIVE 10058 {-name=eventReceive -class=event} {
    UINT32 flags  UINT32 timeout  UINT32 events
}
