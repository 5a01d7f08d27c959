# VxWorks 5.x: the records that describe a log, and are not events.

wvEvent EVENT_BEGIN 0 {-notimestamp -nosearch} {
    UINT32 CPU  UINT32 bspSize  STRING bspName  UINT32 taskIdCurrent  UINT32 collectionMode
    UINT32 revision
}
wvEvent EVENT_END 1 {-nosearch} {}
wvEvent EVENT_TIMER_ROLLOVER 2 {-nosearch} {}
wvEvent EVENT_TASKNAME 3 {-notimestamp -nosearch} {
    UINT32 status  UINT32 priority  UINT32 taskLockCount  UINT32 taskId  UINT32 nameSize
    STRING name
}
wvEvent EVENT_CONFIG 4 {-notimestamp -nosearch} {
    UINT32 revision  UINT32 timestampFreq  UINT32 timestampPeriod  UINT32 autoRollover
    UINT32 clkRate  UINT32 collectionMode  UINT32 processorNum
}
wvEvent EVENT_BUFFER 5 {-notimestamp -nosearch} {UINT32 taskIdCurrent}
wvEvent EVENT_TIMER_SYNC 6 {-nosearch} {UINT32 spare}
wvEvent EVENT_LOGCOMMENT 7 {-notimestamp -nosearch} {UINT32 commentLength  STRING comment}
