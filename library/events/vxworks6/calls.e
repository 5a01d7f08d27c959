# VxWorks 6.9 and 7: calls on tasks, semaphores, queues, memory and other kernel objects.

wvEvent EVENT_TASKSPAWN 10000 {-name=taskSpawn -class=task} {
    WORD taskId*  WORD priority  WORD stackSize  WORD entryPt  WORD options
}
wvEvent EVENT_TASKDESTROY 10001 {-name=taskDelete -class=task} {WORD taskId*  WORD safeCnt}
wvEvent EVENT_TASKDELAY 10002 {-name=taskDelay -class=task} {WORD ticks}
wvEvent EVENT_TASKPRIORITYSET 10003 {-name=taskPrioritySet -class=task} {
    WORD taskId*  WORD newPri  WORD oldPri
}
wvEvent EVENT_TASKSUSPEND 10004 {-name=taskSuspend -class=task} {WORD taskId*}
wvEvent EVENT_TASKRESUME 10005 {-name=taskResume -class=task} {WORD taskId*  WORD priority}
wvEvent EVENT_TASKSAFE 10006 {-name=taskSafe -class=task} {WORD taskId*  WORD safeCnt}
wvEvent EVENT_TASKUNSAFE 10007 {-name=taskUnsafe -class=task} {WORD taskId*  WORD safeCnt}
wvEvent EVENT_SEMBCREATE 10008 {-name=semBCreate -class=sem} {
    WORD semId*  WORD options  WORD semOwner
}
wvEvent EVENT_SEMCCREATE 10009 {-name=semCCreate -class=sem} {
    WORD semId*  WORD options  WORD initialCount
}
wvEvent EVENT_SEMDELETE 10010 {-name=semDelete -class=sem} {
    WORD semId*  WORD owner  WORD recurse  WORD qHead
}
wvEvent EVENT_SEMFLUSH 10011 {-name=semFlush -class=sem} {
    WORD semId*  WORD owner  WORD recurse  WORD qHead
}
wvEvent EVENT_SEMGIVE 10012 {-name=semGive -class=sem} {WORD semId*  WORD semOwner  WORD recurse}
wvEvent EVENT_SEMMCREATE 10013 {-name=semMCreate -class=sem} {
    WORD semId*  WORD options  WORD semOwner
}
wvEvent EVENT_SEMMGIVEFORCE 10014 {-name=semMGiveForce -class=sem} {
    WORD semId*  WORD options  WORD semOwner
}
wvEvent EVENT_SEMTAKE 10015 {-name=semTake -class=sem} {WORD semId*  WORD semOwner  WORD recurse}
wvEvent EVENT_WDCREATE 10016 {-name=wdCreate -class=wd} {WORD wdId*}
wvEvent EVENT_WDDELETE 10017 {-name=wdDelete -class=wd} {WORD wdId*}
wvEvent EVENT_WDSTART 10018 {-name=wdStart -class=wd} {WORD wdId*  WORD delay}
wvEvent EVENT_WDCANCEL 10019 {-name=wdCancel -class=wd} {WORD wdId*}
wvEvent EVENT_MSGQCREATE 10020 {-name=msgQCreate -class=msgq} {
    WORD msgQId*  WORD maxMsg  WORD maxMsgLen  WORD options
}
wvEvent EVENT_MSGQDELETE 10021 {-name=msgQDelete -class=msgq} {WORD msgQId*}
wvEvent EVENT_MSGQRECEIVE 10022 {-name=msgQReceive -class=msgq} {
    WORD msgQId*  WORD buffer  WORD bufSize  WORD timeout
}
wvEvent EVENT_MSGQSEND 10023 {-name=msgQSend -class=msgq} {
    WORD msgQId*  WORD buffer  WORD bufSize  WORD timeout  WORD priority
}
wvEvent EVENT_SIGNAL 10024 {-name=signal -class=sig} {WORD signo*  WORD handler}
wvEvent EVENT_SIGSUSPEND 10025 {-name=sigsuspend -class=sig} {WORD pSet}
wvEvent EVENT_PAUSE 10026 {-name=pause -class=sig} {WORD taskId}
wvEvent EVENT_KILL 10027 {-name=kill -class=sig} {WORD signo  WORD taskId}
wvEvent EVENT_SAFE_PEND 10028 {-name=safePend -class=task -notimestamp} {WORD taskId*}
wvEvent EVENT_SIGWRAPPER 10029 {-name=sigwrapper -class=sig} {WORD taskId*  WORD signo}
wvEvent EVENT_MEMALLOC 10030 {-name=memPartAlignedAlloc -class=mem} {
    WORD partId*  WORD pBlock  WORD nBytesPlusHeaderAlign  WORD nBytes
}
wvEvent EVENT_MEMFREE 10031 {-name=memPartFree -class=mem} {
    WORD partId*  WORD pBlock  WORD nBytesPlusHeaderAlign
}
wvEvent EVENT_MEMPARTCREATE 10032 {-name=memPartCreate -class=mem} {WORD partId*  WORD poolSize}
wvEvent EVENT_MEMREALLOC 10033 {-name=memPartRealloc -class=mem} {
    WORD partId*  WORD pNewBlock  WORD nBytesPlusHeaderAlign  WORD pBlock  WORD nBytes
}
wvEvent EVENT_MEMADDTOPOOL 10034 {-name=memPartAddToPool -class=mem} {WORD partId*  WORD poolSize}
wvEvent EVENT_TASKSTOP 10043 {-name=taskStop -class=task} {WORD taskId*}
wvEvent EVENT_TASKCONT 10044 {-name=taskCont -class=task} {WORD taskId*  WORD priority}
wvEvent EVENT_IOOPEN 10048 {-name=open -class=io} {WORD fd*  WORD flags  BLOB name}
wvEvent EVENT_IOREAD 10049 {-name=read -class=io} {WORD fd*  WORD bytesRead  WORD buffer  BLOB data}
wvEvent EVENT_IOWRITE 10050 {-name=write -class=io} {
    WORD fd*  WORD bytesWritten  WORD buffer  BLOB data
}
wvEvent EVENT_IOIOCTL 10051 {-name=ioctl -class=io} {WORD arg  WORD cmd  WORD fd*}
wvEvent EVENT_IOCLOSE 10052 {-name=close -class=io} {WORD fd*}
wvEvent EVENT_IOCREAT 10053 {-name=creat -class=io} {WORD fd  WORD mode  BLOB name}
wvEvent EVENT_IODELETE 10054 {-name=remove -class=io} {BLOB name}
wvEvent EVENT_EVENTSEND 10057 {-name=eventSend -class=event} {WORD taskId*  WORD events}
wvEvent EVENT_EVENTRECEIVE 10058 {-name=eventReceive -class=event} {
    WORD events  WORD timeout  WORD flags
}
wvEvent EVENT_OBJ_OWNERSET 10059 {-name=objOwnerSet -class=obj} {WORD objId*  WORD ownerId}
wvEvent EVENT_ISR_DISPATCHER_INVOKE 10060 {-name=isrDispatch -class=isr} {WORD isrId*}
wvEvent EVENT_ISR_DISPATCHER_DONE 10061 {-name=isrDispatchDone -class=isr} {WORD isrId*}
wvEvent EVENT_ISR_CREATE 10062 {-name=isrCreate -class=isr} {
    WORD options  WORD param  WORD rtn  WORD tag  WORD isrId*
}
wvEvent EVENT_ISR_DESTROY 10064 {-name=isrDestroy -class=isr} {WORD isrId*}
wvEvent EVENT_OBJ_VERIFY_FAIL 10077 {-name=objVerifyFail -class=sig} {WORD objId*  WORD classId}
wvEvent EDR_ERROR_INJECT 10082 {-name=EDR_ERROR_INJECT -class=edr} {
    UINT32 kind  UINT32 fileNameLen  STRING fileName  UINT32 line  WORD address  UINT32 textLength
    STRING text
}
wvEvent EVENT_TASKROTATE 10108 {-name=taskRotate -class=task} {WORD priority}
wvEvent EVENT_SEMRWCREATE 10204 {-name=semRWCreate -class=sem} {
    WORD semId*  WORD maxReaders  WORD options  WORD semOwner
}
wvEvent EVENT_SEMRTAKE 10205 {-name=semRTake -class=sem} {WORD semId*  WORD owner  WORD recurse}
wvEvent EVENT_SEMWTAKE 10206 {-name=semWTake -class=sem} {WORD semId*  WORD owner  WORD recurse}
wvEvent EVENT_TASK_CPU_AFFINITY_SET 10230 {-name=taskCpuAffinitySet -class=task} {
    WORD affinity  WORD taskId*
}
wvEvent DPRINTF 10239 {-name=dprintf -class=dynamicprintf} {BLOB text}
wvEvent EVENT_SET_ERRNO 10254 {-name=errnoSet -class=errnoset} {WORD errno}
wvEvent EVENT_SET_TASK_ERRNO 10255 {-name=taskErrnoSet -class=errnoset} {WORD taskId  WORD errno}
