# VxWorks 6.9 and 7: ARINC 653 services.

wvEvent EVENT_APEX_CREATESEMA 10500 {-name=apexSemCreate -class=apex} {
    WORD maxValue  WORD currentValue  WORD discipline  WORD semId
}
wvEvent EVENT_APEX_WAITSEMA 10501 {-name=apexSemWait -class=apex} {
    WORD timeout  WORD count  WORD semId
}
wvEvent EVENT_APEX_SIGNALSEMA 10502 {-name=apexSemSignal -class=apex} {
    WORD count  WORD maxCount  WORD semId
}
wvEvent EVENT_APEX_CREATEBUFFER 10503 {-name=apexBufferCreate -class=apex} {
    WORD discipline  WORD messageSize  WORD bufferSize  WORD bufferId
}
wvEvent EVENT_APEX_SENDBUFFER 10504 {-name=apexBufferSend -class=apex} {
    WORD timeout  WORD length  WORD bufferId
}
wvEvent EVENT_APEX_RECEIVEBUFFER 10505 {-name=apexBufferReceive -class=apex} {
    WORD timeout  WORD bufferId
}
wvEvent EVENT_APEX_CREATEEVENT 10506 {-name=apexEventCreate -class=apex} {WORD state  WORD eventId}
wvEvent EVENT_APEX_SETEVENT 10507 {-name=apexEventSet -class=apex} {WORD state  WORD eventId}
wvEvent EVENT_APEX_RESETEVENT 10508 {-name=apexEventReset -class=apex} {WORD state  WORD eventId}
wvEvent EVENT_APEX_WAITTEVENT 10509 {-name=apexEventWait -class=apex} {WORD state  WORD eventId}
wvEvent EVENT_APEX_CREATEBLACKB 10510 {-name=apexBlackboardCreate -class=apex} {
    WORD msgSize  WORD blackboardId
}
wvEvent EVENT_APEX_DISPLAYBLACKB 10511 {-name=apexBlackboardDisplay -class=apex} {
    WORD msgSize  WORD blackboardId
}
wvEvent EVENT_APEX_READBLACKB 10512 {-name=apexBlackboardRead -class=apex} {
    WORD state  WORD timeout  WORD blackboardId
}
wvEvent EVENT_APEX_CLEARBLACKB 10513 {-name=apexBlackboardClear -class=apex} {
    WORD state  WORD blackboardId
}
wvEvent EVENT_APEX_TIMEDWAIT 10514 {-name=apexTimedWait -class=apex} {WORD ticks  WORD procId}
wvEvent EVENT_APEX_PERIODICWAIT 10515 {-name=apexPeriodicWait -class=apex} {WORD procId}
wvEvent EVENT_APEX_REPLENISH 10516 {-name=apexReplenish -class=apex} {WORD procId}
wvEvent EVENT_APEX_CREATEPROC 10517 {-name=apexProcessCreate -class=apex} {
    WORD deadline  WORD period  WORD stack  WORD priority  WORD procId
}
wvEvent EVENT_APEX_SETPRIORITY 10518 {-name=apexPrioritySet -class=apex} {
    WORD priority  WORD procId
}
wvEvent EVENT_APEX_SUSPENDSELF 10519 {-name=apexSuspendSelf -class=apex} {WORD ticks  WORD procId}
wvEvent EVENT_APEX_SUSPEND 10520 {-name=apexSuspend -class=apex} {WORD procId}
wvEvent EVENT_APEX_RESUME 10521 {-name=apexResume -class=apex} {WORD procId}
wvEvent EVENT_APEX_STOP 10522 {-name=apexStop -class=apex} {WORD procId}
wvEvent EVENT_APEX_STOPSELF 10523 {-name=apexStopSelf -class=apex} {WORD procId}
wvEvent EVENT_APEX_START 10524 {-name=apexStart -class=apex} {WORD procId}
wvEvent EVENT_APEX_LOCK 10525 {-name=apexLockPreemption -class=apex} {WORD newLockLevel}
wvEvent EVENT_APEX_UNLOCK 10526 {-name=apexUnlockPreemption -class=apex} {
    WORD newLockLevel  WORD procId
}
wvEvent EVENT_APEX_CREATSPORT 10527 {-name=apexCreateSamplingPort -class=apex} {
    WORD size  WORD period  WORD direction  WORD portId
}
wvEvent EVENT_APEX_WRITESPORT 10528 {-name=apexWriteSamplingPort -class=apex} {
    WORD length  WORD message  WORD portId
}
wvEvent EVENT_APEX_READSPORT 10529 {-name=apexReadSamplingPort -class=apex} {WORD portId}
wvEvent EVENT_APEX_CREATQPORT 10530 {-name=apexCreateQueuingPort -class=apex} {
    WORD maxMsgSize  WORD maxMsg  WORD discipline  WORD direction  WORD portId
}
wvEvent EVENT_APEX_SENDQPORT 10531 {-name=apexSendQueuingPort -class=apex} {
    WORD timeout  WORD length  WORD message  WORD portId
}
wvEvent EVENT_APEX_RECEIVEQPORT 10532 {-name=apexReceiveQueuingPort -class=apex} {
    WORD timeout  WORD maxLength  WORD message  WORD portId
}
wvEvent EVENT_APEX_CREATEMUTEX 10533 {-name=apexCreateMutex -class=apex} {
    WORD priority  WORD discipline  WORD mutexId
}
wvEvent EVENT_APEX_ACQUIREMUTEX 10534 {-name=apexAcquireMutex -class=apex} {
    WORD timeout  WORD priority  WORD mutexId
}
wvEvent EVENT_APEX_RELEASEMUTEX 10535 {-name=apexReleaseMutex -class=apex} {
    WORD priority  WORD mutexId
}
wvEvent EVENT_APEX_RESETMUTEX 10536 {-name=apexResetMutex -class=apex} {WORD priority  WORD mutexId}
wvEvent EVENT_SCHED_MAJORFRAME 10600 {-name=schedulerMajorFrame -class=apex} {
    WORD schedule  WORD newPartition
}
wvEvent EVENT_SCHED_MINORFRAME 10601 {-name=schedulerMinorFrame -class=apex} {WORD newPartition}
