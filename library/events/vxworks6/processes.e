# VxWorks 6.9 and 7: real-time processes, their system calls and services.

wvEvent EVENT_SYSCALL_0 10065 {-class=syscall} {UINT16 syscallId}
wvEvent EVENT_SYSCALL_1 10066 {-class=syscall} {UINT16 syscallId  WORD param1}
wvEvent EVENT_SYSCALL_2 10067 {-class=syscall} {UINT16 syscallId  WORD param1  WORD param2}
wvEvent EVENT_SYSCALL_3 10068 {-class=syscall} {
    UINT16 syscallId  WORD param1  WORD param2  WORD param3
}
wvEvent EVENT_SYSCALL_4 10069 {-class=syscall} {
    UINT16 syscallId  WORD param1  WORD param2  WORD param3  WORD param4
}
wvEvent EVENT_SYSCALL_5 10070 {-class=syscall} {
    UINT16 syscallId  WORD param1  WORD param2  WORD param3  WORD param4  WORD param5
}
wvEvent EVENT_SYSCALL_6 10071 {-class=syscall} {
    UINT16 syscallId  WORD param1  WORD param2  WORD param3  WORD param4  WORD param5  WORD param6
}
wvEvent EVENT_SYSCALL_7 10072 {-class=syscall} {
    UINT16 syscallId  WORD param1  WORD param2  WORD param3  WORD param4  WORD param5  WORD param6
    WORD param7
}
wvEvent EVENT_SYSCALL_8 10073 {-class=syscall} {
    UINT16 syscallId  WORD param1  WORD param2  WORD param3  WORD param4  WORD param5  WORD param6
    WORD param7  WORD param8
}
wvEvent EVENT_RETURN_OK 10074 {-name=syscallReturn -class=syscall} {WORD result}
wvEvent EVENT_RETURN_ERR 10075 {-name=syscallReturnError -class=syscall} {WORD errno}
wvEvent EVENT_SYSCALL_BAD_ID 10076 {-name=badSysCallId -class=syscall} {WORD group  WORD routine}
wvEvent EVENT_RTP_SPAWN 10078 {-name=rtpSpawn -class=rtplib} {
    WORD options  WORD stackSize  WORD priority  WORD rtpId*
}
wvEvent EVENT_RTP_DELETE 10079 {-name=rtpDelete -class=rtplib} {WORD options  WORD rtpId*}
wvEvent EVENT_RTP_INIT_TASK 10080 {-name=rtpInitTask -class=rtplib} {
    WORD initialStack  WORD pEnv  WORD pArgv  WORD numArgs  WORD rtpId*
}
wvEvent EVENT_RTP_LOAD 10081 {-name=rtpLoad -class=rtplib} {
    WORD dataSize  WORD dataStart  WORD textSize  WORD textStart  WORD entrAddr  WORD rtpId*
}
wvEvent EVENT_RTPKILL 10083 {-name=rtpKill -class=rtpsig} {WORD rtpId*  WORD signo}
wvEvent EVENT_RTPSIGNAL 10084 {-name=rtpSignal -class=rtpsig} {WORD rtpId*  WORD signo  WORD action}
wvEvent EVENT_RTPSUSPEND 10085 {-name=rtpSuspend -class=rtpsig} {WORD sigset*}
wvEvent EVENT_RTPPAUSE 10086 {-name=rtpPause -class=rtpsig} {WORD rtpId*}
wvEvent EVENT_RTPTASKKILL 10087 {-name=rtpTaskKill -class=rtpsig} {WORD taskId*  WORD signal}
wvEvent EVENT_RTPSIGQUEUE 10088 {-name=rtpSigqueue -class=rtpsig} {
    WORD rtpId*  WORD signal  WORD value
}
wvEvent EVENT_RTPTASKSIGQUEUE 10089 {-name=rtpTaskSigqueue -class=rtpsig} {
    WORD taskId*  WORD signal  WORD value
}
wvEvent EVENT_RTPCHILDWAIT 10090 {-name=rtpChildWait -class=rtpsig} {WORD childRtpId*  WORD options}
wvEvent EVENT_RTPSIGTIMEDWAIT 10091 {-name=rtpSigtimedwait -class=rtpsig} {
    WORD rtpId*  WORD pSigset  WORD pInfo  WORD timeout
}
wvEvent EVENT_RTPSIGWRAPPER 10092 {-name=rtpSigWrapper -class=rtpsig} {WORD rtpId*  WORD type}
wvEvent EVENT_RTPSIGWRAPPERDONE 10093 {-name=rtpSigWrapperDone -class=rtpsig} {WORD rtpId*}
wvEvent EVENT_RTPSIGPROCMASK 10094 {-name=rtpSigProcMask -class=rtpsig} {
    WORD rtpId*  WORD how  WORD pSet  WORD pOSet
}
wvEvent EVENT_RTPSIGPENDING 10095 {-name=rtpSigPending -class=rtpsig} {WORD rtpId*  WORD pSet}
wvEvent EVENT_SAL_OPEN 10096 {-name=salOpen -class=sal} {WORD sockFd  BLOB name}
wvEvent EVENT_SALCALL_SENDREQ 10097 {-name=salCall_sendReq -class=sal} {
    WORD length  WORD buffer  WORD sockFd
}
wvEvent EVENT_SALCALL_REPLY 10098 {-name=salCall_reply -class=sal} {
    WORD length  WORD buffer  WORD sockFd
}
wvEvent EVENT_SALCREATE 10099 {-name=salCreate -class=sal} {WORD serverId*  BLOB name}
wvEvent EVENT_SALDELETE 10100 {-name=salDelete -class=sal} {WORD serverId*}
wvEvent EVENT_SALRUN_WAIT 10101 {-name=salRun_wait -class=sal} {WORD serverId*}
wvEvent EVENT_SALRUN_READREQ 10102 {-name=salRun_readReq -class=sal} {WORD sockFd  WORD serverId*}
wvEvent EVENT_SALRUN_SOCKCLOSE 10103 {-name=salRun_sockClose -class=sal} {
    WORD sockFd  WORD serverId*
}
wvEvent EVENT_SALRUN_SOCKIGNORE 10104 {-name=salRun_ignore -class=sal} {WORD sockFd  WORD serverId*}
wvEvent EVENT_SALRUN_ACCEPT 10105 {-name=salRun_accept -class=sal} {WORD sockFd  WORD serverId*}
wvEvent EVENT_SALRUN_CONNECT 10106 {-name=salRun_connect -class=sal} {WORD sockFd  WORD serverId*}
wvEvent EVENT_SALRUN_TERMINATE 10107 {-name=salRun_terminate -class=sal} {WORD serverId*}
wvEvent EVENT_SD_CREATE 10200 {-name=sdCreate -class=sdlib} {
    WORD sdId*  WORD options  WORD size  WORD attr  WORD virtAddr  BLOB name
}
wvEvent EVENT_SD_DELETE 10201 {-name=sdDelete -class=sdlib} {WORD options  WORD sdId*}
wvEvent EVENT_SD_MAP 10202 {-name=sdMap -class=sdlib} {WORD options  WORD attr  WORD sdId*}
wvEvent EVENT_SD_UNMAP 10203 {-name=sdUnmap -class=sdlib} {WORD options  WORD sdId*}
wvEvent EVENT_RTP_MEMALLOC 15000 {-name=memPartBlkAlignedAlloc_rtp -class=mem} {
    WORD pPartition*  WORD addr  WORD bytesReq  WORD bytesAlloc
}
wvEvent EVENT_RTP_MEMFREE 15001 {-name=memPartFreeInternal_rtp -class=mem} {
    WORD pPartition*  WORD addr  WORD bytesFree
}
wvEvent EVENT_RTP_MEMPARTCREATE 15002 {-name=memPartCreate_rtp -class=mem} {
    WORD pPartition*  WORD pPool  WORD poolSize
}
wvEvent EVENT_RTP_MEMREALLOC 15003 {-name=memPartReallocInternal_rtp -class=mem} {
    WORD partId*  WORD pNewBlock  WORD nBytesPlusHeaderAlign  WORD pBlock  WORD nBytes
}
wvEvent EVENT_RTP_MEMADDTOPOOL 15004 {-name=memPartAddToPool_rtp -class=mem} {
    WORD pPartition*  WORD pPool  WORD poolSize
}
