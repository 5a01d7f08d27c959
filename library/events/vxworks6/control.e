# VxWorks 6.9 and 7: the records that describe a log, and are not events.

wvEvent EVENT_BEGIN 0 {-notimestamp -nosearch} {
    UINT32 CPU  WORD taskIdCurrent  UINT32 collectionMode  BLOB bspName
}
wvEvent EVENT_CALL_STACK 1 {-notimestamp -nosearch} {WORD rtpId  WORD taskId  BLOB callstack}
wvEvent EVENT_TIMER_ROLLOVER 2 {-nosearch} {}
wvEvent EVENT_TASKNAME 3 {-notimestamp -nosearch} {
    WORD status  WORD priority  WORD taskLockCount  WORD taskId  WORD entryPoint  WORD rtpId
    WORD affinity  BLOB name
}
wvEvent EVENT_CONFIG 4 {-notimestamp -nosearch} {UINT32 revision}
wvEvent EVENT_STACK_FRAME 5 {-notimestamp -nosearch} {
    UINT32 order  UINT64 address  UINT32 symbol  UINT32 source  UINT64 lineno
}
wvEvent EVENT_RESOURCE 6 {-notimestamp -nosearch} {BLOB resource}
wvEvent EVENT_LOG_COMMENT 7 {-notimestamp -nosearch} {BLOB comment}
wvEvent EVENT_TIMESTAMP_CONFIG 8 {-notimestamp -nosearch} {
    UINT32 timestampFreq  UINT32 timestampPeriod  UINT32 autoRollover  UINT32 clkRate
}
wvEvent EVENT_ISR_INFO 9 {-name=isrInfo -class=isr -notimestamp -nosearch} {
    WORD isrId  WORD isrHandler  BLOB name
}
wvEvent EVENT_CPU_ID 10 {-notimestamp -nosearch} {UINT16 cpuId}
wvEvent EVENT_RTPNAME 16 {-class=rtplib -notimestamp -nosearch} {
    WORD options  WORD ownerId  WORD rtpId  BLOB name
}
wvEvent EVENT_NUM_CPU 17 {-notimestamp -nosearch} {UINT16 numCpu}
wvEvent EVENT_OS_REVISION 18 {-notimestamp -nosearch} {BLOB osRevision}
wvEvent EVENT_IDLE_INFO 19 {-notimestamp -nosearch} {UINT16 CPU  WORD idleTaskId}
wvEvent EVENT_MODULE_MAP 20 {-notimestamp -nosearch} {
    WORD RtpId  WORD textAddr  WORD textSize  WORD fileOffset  BLOB fileName
}
