# VxWorks 6.9 and 7: sensorpoints and the tracing tools.

wvEvent Sensorpoint 38000 {-name=Enter -class=dsm} {STRINGZ enter}
wvEvent Sensorpoint 38001 {-name=Exit -class=dsm} {STRINGZ exit}
wvEvent Sensorpoint 38002 {-name=Line -class=dsm} {STRINGZ line}
wvEvent Sensorpoint 38003 {-name=Param -class=dsm} {STRINGZ param}
wvEvent Sensorpoint 38004 {-name=User -class=dsm} {STRINGZ user}
wvEvent Sensorpoint 38005 {-name=Task_Create -class=dsm} {STRINGZ taskcreate}
wvEvent Sensorpoint 38006 {-name=Task_Delete -class=dsm} {STRINGZ taskdelete}
wvEvent EVENT_ST_TRACESCOPE_START 39100 {-name=traceScopeStart -class=scopetools} {
    UINT32 bufferSize  UINT32 stackDepth
}
wvEvent EVENT_ST_TRACESCOPE_STOP 39101 {-name=traceScopeStop -class=scopetools} {}
wvEvent EVENT_ST_TRACESCOPE_OVERFLOW 39102 {-name=traceScopeOverflow -class=scopetools} {}
wvEvent EVENT_ST_TRACESCOPE_ENTRY 39103 {-name=traceScopeEntry -class=scopetools} {
    UINT32 sequenceID*  UINT32 address  UINT32 size  STRING name
}
wvEvent EVENT_ST_TRACESCOPE_EXIT 39104 {-name=traceScopeExit -class=scopetools} {
    UINT32 sequenceID*  UINT32 address  UINT32 size  STRING name
}
wvEvent EVENT_ST_MEMSCOPE_START 39200 {-name=memScopeStart -class=scopetools} {
    UINT32 bufferSize  UINT32 stackDepth  UINT32 useWTX
}
wvEvent EVENT_ST_MEMSCOPE_STOP 39201 {-name=memScopeStop -class=scopetools} {}
wvEvent EVENT_ST_MEMSCOPE_ALLOC 39202 {-name=memScopeAlloc -class=scopetools} {
    UINT32 address*  UINT32 partition  UINT32 size
}
wvEvent EVENT_ST_MEMSCOPE_FREE 39203 {-name=memScopeFree -class=scopetools} {
    UINT32 address*  UINT32 partition
}
wvEvent EVENT_ST_MEMSCOPE_FAILEDALLOC 39204 {-name=memScopeFailedAlloc -class=scopetools} {
    UINT32 partition*  UINT32 size
}
wvEvent EVENT_ST_MEMSCOPE_OVERFLOW 39205 {-name=memScopeOverflow -class=scopetools} {}
