# VxWorks 6.9 and 7: the network stacks.

wvEvent WV_NETDEVENT_FATAL 20400 {-name=wvNetFatal -class=windnet_dual_stack} {
    WORD wvEvtInfo  WORD Func  WORD Qualifier  BLOB P12
}
wvEvent WV_NETDEVENT_CRITICAL 20415 {-name=wvNetCritical -class=windnet_dual_stack} {
    WORD wvEvtInfo  WORD Func  WORD Qualifier  BLOB P12
}
wvEvent WV_NETDEVENT_WARNING 20430 {-name=wvNetWarning -class=windnet_dual_stack} {
    WORD wvEvtInfo  WORD Func  WORD Qualifier  BLOB P12
}
wvEvent WV_NETDEVENT_INFO 20445 {-name=wvNetInfo -class=windnet_dual_stack} {
    WORD wvEvtInfo  WORD Func  WORD SubType  BLOB P12
}
wvEvent WV_NETDEVENT_START 20460 {-name=wvNetStart -class=windnet_dual_stack} {
    WORD wvEvtInfo  WORD Func  WORD P0  BLOB P12
}
wvEvent WV_NETDEVENT_FINISH 20475 {-name=wvNetFinish -class=windnet_dual_stack} {
    WORD wvEvtInfo  WORD Func  WORD P0  BLOB P12
}
wvEvent WV_TIPCEVENT_FATAL 20500 {-name=wvTipcFatal -class=wind_tipc} {
    WORD wvEvtInfo  WORD FunctionName  WORD Qualifier  BLOB Passedparameters
}
wvEvent WV_TIPCEVENT_CRITICAL 20505 {-name=wvTipcCritical -class=wind_tipc} {
    WORD wvEvtInfo  WORD FunctionName  WORD Qualifier  BLOB Passedparameters
}
wvEvent WV_TIPCEVENT_WARNING 20510 {-name=wvTipcWarning -class=wind_tipc} {
    WORD wvEvtInfo  WORD FunctionName  WORD Qualifier  BLOB Passedparameters
}
wvEvent WV_TIPCEVENT_INFO 20515 {-name=wvTipcInfo -class=wind_tipc} {
    WORD wvEvtInfo  WORD FunctionName  WORD SubType  BLOB Passedparameters
}
wvEvent WV_TIPCEVENT_START 20520 {-name=wvTipcStart -class=wind_tipc} {
    WORD wvEvtInfo  WORD FunctionName  WORD ParameterP0  BLOB Passedparameters
}
wvEvent WV_TIPCEVENT_FINISH 20521 {-name=wvTipcFinish -class=wind_tipc} {
    WORD wvEvtInfo  WORD FunctionName  WORD ParameterP0  BLOB Passedparameters
}
wvEvent EVENT_REQUEST 25001 {-name=dcomRequest -class=dcom} {UINT32 nID*}
wvEvent EVENT_RESPONSE 25002 {-name=dcomResponse -class=dcom} {UINT32 nID*}
wvEvent EVENT_FAULT 25003 {-name=dcomFault -class=dcom} {UINT32 nID*}
wvEvent EVENT_BIND 25004 {-name=dcomBind -class=dcom} {UINT32 nID*  UINT32 nGuidSize  STRING pGuid}
wvEvent EVENT_BIND_ACK 25005 {-name=dcomBindAck -class=dcom} {}
wvEvent EVENT_BIND_NAK 25006 {-name=dcomBindNak -class=dcom} {}
wvEvent EVENT_ALTER_CONTEXT 25007 {-name=dcomAlterContext -class=dcom} {
    UINT32 nID*  UINT32 nGuidSize  STRING pGuid
}
wvEvent EVENT_ALTER_CONTEXT_RESP 25008 {-name=dcomAlterContextResp -class=dcom} {}
wvEvent EVENT_AUTH3 25009 {-name=dcomAuth3 -class=dcom} {}
wvEvent EVENT_PING_RECEIVED 25010 {-name=dcomPingReceived -class=dcom} {UINT32 nComplexPing}
wvEvent EVENT_PING_SENT 25011 {-name=dcomPingSent -class=dcom} {UINT32 nComplexPing}
wvEvent EVENT_DCOM_DESTROY 25012 {-name=dcomDestroy -class=dcom} {}
wvEvent EVENT_QI 25013 {-name=comQI -class=com} {UINT32 nID*  UINT32 nGuidSize  STRING pGuid}
wvEvent EVENT_NOINT 25014 {-name=comNoInterface -class=com} {
    UINT32 nID*  UINT32 nGuidSize  STRING pGuid
}
wvEvent EVENT_ADDREF 25015 {-name=comAddRef -class=com} {UINT32 nRefCount  UINT32 nID*}
wvEvent EVENT_REL 25016 {-name=comRelease -class=com} {UINT32 nRefCount  UINT32 nID*}
wvEvent EVENT_CREATE 25017 {-name=comCreate -class=com} {UINT32 nID*}
wvEvent EVENT_DESTROY 25018 {-name=comDestroy -class=com} {UINT32 nID*}
wvEvent EVENT_DNET_MSG_PROCESS 26001 {-name=dnetMsgProcess -class=devicenet} {
    WORD cnxnId  UINT32 descSize  STRING description
}
wvEvent EVENT_DNET_CNXN_TIMEOUT 26002 {-name=dnetCnxnTimeout -class=devicenet} {
    WORD instId  UINT32 descSize  STRING description
}
wvEvent EVENT_WINDNETOPC_DA 26500 {-name=opcDa -class=windnetopc} {UINT32 messageSize  STRING Class}
wvEvent EVENT_WINDNETOPC_ALARMS 26501 {-name=opcAe -class=windnetopc} {
    UINT32 messageSize  STRING Class
}
wvEvent EVENT_WINDNETOPC_DX 26502 {-name=opcDx -class=windnetopc} {UINT32 messageSize  STRING Class}
