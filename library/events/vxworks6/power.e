# VxWorks 6.9 and 7: power management.

wvEvent EVENT_PPM_SYS_POLICY_SET 10240 {-name=pwrPolicyMgrSysSetProcess -class=powermng} {
    WORD sStateCapability
}
wvEvent EVENT_PPM_CPU_POLICY_SET 10241 {-name=pwrPolicyMgrCpuSetProcess -class=powermng} {
    BLOB params
}
wvEvent EVENT_PPM_DEV_POLICY_SET 10242 {-name=pwrPolicyMgrDevSetProcess -class=powermng} {
    WORD unitNum  WORD timeout  WORD dStateCapability  BLOB devName
}
wvEvent EVENT_PPM_POLICY_DISABLE 10243 {-name=pwrPolicyMgrStateProcessDisable -class=powermng} {}
wvEvent EVENT_PPM_POLICY_ENABLE 10244 {-name=pwrPolicyMgrStateProcessEnable -class=powermng} {}
wvEvent EVENT_POWER_DOWN 10245 {-name=windPwrDown -class=powermng} {WORD powerMode  WORD waitTicks}
wvEvent EVENT_POWER_UP 10246 {-name=windPwrUp -class=powermng} {}
wvEvent EVENT_POWER_PSTATE_SET 10247 {-name=pwrCpuPStateSet -class=powermng} {
    WORD cpuId  WORD newPState  WORD oldPState
}
wvEvent EVENT_POWER_CSTATE_SET 10248 {-name=pwrCpuCStateSet -class=powermng} {WORD newCState}
wvEvent EVENT_POWER_DSTATE_SET 10249 {-name=pwrDeviceStateSet -class=powermng} {
    WORD pwrDevId  WORD newDState
}
wvEvent EVENT_POWER_DEV_ENABLE_SET 10250 {-name=pwrDeviceEnableSet -class=powermng} {
    WORD pwrDevId  WORD flag
}
wvEvent EVENT_POWER_DEV_CAPABILITY_SET 10251 {-name=pwrDeviceCapabilitySet -class=powermng} {
    WORD pwrDevId  WORD flag
}
wvEvent EVENT_POWER_TIMEOUT_SET 10252 {-name=pwrDeviceTimeoutSet -class=powermng} {
    WORD pwrDevId  WORD timeOut
}
wvEvent EVENT_PPM_CPU_LOAD_MON_CONF 10253 {-name=pwrCpuMonConfigure -class=powermng} {
    WORD cpuNum  BLOB params
}
