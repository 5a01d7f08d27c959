# VxWorks 5.x: the network stacks.

wvEvent WV_NETEVENT_IFINIT_START 20000 {-name=ifinit-start -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_IFRESET_START 20001 {-name=ifreset-start -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_IFATTACH_START 20002 {-name=if_attach-start -class=auxnet} {
    UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IFDETACH_START 20003 {-name=if_dettach-start -class=auxnet} {
    UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IFAFREE_PANIC 20004 {-name=ifafree-panic -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_IFDOWN_START 20006 {-name=if_down-start -class=auxnet} {
    UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IFUP_START 20007 {-name=if_up-start -class=auxnet} {
    UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IFWATCHDOG 20008 {-name=if_slowtimo-ifWdStart -class=auxnet} {
    UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IFIOCTL_START 20009 {-name=ifioctl-start -class=auxnet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IFIOCTL_BADIFNAME 20010 {-name=ifioctl-badifname -class=auxnet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IFIOCTL_NOPROTO 20011 {-name=ifioctl-noproto -class=auxnet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IFPROMISC_START 20012 {-name=ifpromisc-start -class=auxnet} {
    UINT32 pswitch  UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IFPROMISC_FAIL 20013 {-name=ifpromisc-ifdown -class=auxnet} {
    UINT32 pswitch  UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ARPTIMER_FREE 20014 {-name=arptimer-free -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_ARPRTREQ_START 20015 {-name=arp_rtrequest-start -class=auxnet} {
    UINT32 request  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ARPRTREQ_BADGATE 20016 {-name=arp_rtrequest-badgate -class=auxnet} {
    UINT32 gateLength  UINT32 gateFamily  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ARPRTREQ_FAIL 20017 {-name=arp_rtrequest-nomem -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ARPREQ_SEND 20018 {-name=arprequest-send -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_ARPREQ_FAIL 20019 {-name=arprequest-nomem -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_ARPRESOLV_START 20020 {-name=arpresolve-start -class=auxnet} {
    UINT32 dstAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ARPLOOK_FAIL 20021 {-name=arpresolve-nomem -class=auxnet} {
    UINT32 dstAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ARPINTR_START 20022 {-name=arpintr-start -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_ARPINTR_FAIL 20023 {-name=arpintr-panic -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_ARPIN_START 20024 {-name=in_arpinput-start -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_ARPIN_BADADDR 20025 {-name=in_arpinput-etherbcast -class=auxnet} {
    UINT32 srcAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ARPIN_BADADDR2 20026 {-name=in_arpinput-dupaddr -class=auxnet} {
    UINT32 srcAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ARPIN_BADADDR3 20027 {-name=in_arpinput-newetheraddr -class=auxnet} {
    UINT32 srcAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ARPIN_DELAYEDSEND 20028 {-name=in_arpinput-delayedsend -class=corenet} {
    UINT32 dstAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ARPIN_REPLYSEND 20029 {-name=in_arpinput-replysend -class=auxnet} {
    UINT32 dstAddr  UINT32 srcAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ARPTFREE_PANIC 20030 {-name=arptfree-panic -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_ARPIOCTL_NOTSUPP 20031 {-name=arpioctl-badreq -class=auxnet} {
    UINT32 reqHwFamily  UINT32 reqProtoFamily  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ARPIOCTL_START 20032 {-name=arpioctl-start -class=auxnet} {
    UINT32 request  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ARPIOCTL_SEARCHFAIL 20033 {-name=arpioctl-noentry -class=auxnet} {
    UINT32 ipAddr  UINT32 request  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ETHEROUT_IFDOWN 20034 {-name=ether_output-ifdown -class=corenet} {
    UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ETHEROUT_NOROUTE 20035 {-name=ether_output-noroute -class=corenet} {
    UINT32 ipAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ETHEROUT_RTREJECT 20036 {-name=ether_output-rtreject -class=corenet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ETHEROUT_NOBUFS 20037 {-name=ether_output-nomem -class=corenet} {
    UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ETHEROUT_AFNOTSUPP 20038 {-name=ether_output-afnotsupp -class=corenet} {
    UINT32 addrFamily  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ETHEROUT_FINISH 20039 {-name=ether_output-send -class=corenet} {
    UINT32 error  UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ETHERIN_START 20040 {-name=ether_input-start -class=corenet} {
    UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ETHERIFATTACH_START 20041 {-name=ether_ifattach-start -class=auxnet} {
    UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ADDMULT_AFNOTSUPP 20043 {-name=ether_addmulti-afnotsupp -class=auxnet} {
    UINT32 addrFamily  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ADDMULT_BADADDR 20044 {-name=ether_addmulti-badaddr -class=auxnet} {
    UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ADDMULT_NOBUFS 20045 {-name=ether_addmulti-nomem -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_DELMULT_AFNOTSUPP 20047 {-name=ether_delmulti-afnotsupp -class=auxnet} {
    UINT32 addrFamily  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_DELMULT_BADADDR 20048 {-name=ether_delmulti-searchfail -class=auxnet} {
    UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ETHERATTACH_START 20049 {-name=ether_attach-start -class=auxnet} {
    UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TYPEADD_FAIL 20050 {-name=netTypeAdd-nomem -class=auxnet} {
    UINT32 etherType  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IGMPINIT_START 20051 {-name=igmp_init-start -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_IGMPIN_SHORTMSG 20052 {-name=igmp_input-shortmsg -class=corenet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IGMPIN_BADSUM 20053 {-name=igmp_input-badsum -class=corenet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IGMPIN_BADADDR 20054 {-name=igmp_input-badaddr -class=corenet} {
    UINT32 igmpAddr  UINT32 ipAddr  UINT32 igmpType  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IGMPIN_FINISH 20055 {-name=igmp_input-recv -class=corenet} {
    UINT32 dstAddr  UINT32 srcAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IGMPJOIN_START 20056 {-name=igmp_joingroup-start -class=auxnet} {
    UINT32 mcastAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IGMPLEAVE_START 20057 {-name=igmp_leavegroup-start -class=auxnet} {
    UINT32 mcastAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IGMPFASTTIMER_START 20058 {-name=igmp_fasttimo-start -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IGMPSENDREP_NOBUFS 20059 {-name=igmp_sendreport-nomem -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IGMPSENDREP_FINISH 20060 {-name=igmp_sendreport-send -class=corenet} {
    UINT32 dstAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_INCTRL_START 20061 {-name=in_control-start -class=auxnet} {
    UINT32 request  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_INCTRL_SEARCHFAIL 20062 {-name=in_control-noifdata -class=auxnet} {
    UINT32 pIf  UINT32 request  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_INCTRL_BADSOCK 20063 {-name=in_control-notpriv -class=auxnet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_INCTRL_PANIC 20064 {-name=in_control-panic-noifp -class=auxnet} {
    UINT32 request  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_INCTRL_NOBUFS 20065 {-name=in_control-nomem -class=auxnet} {
    UINT32 request  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_INCTRL_BADFLAGS 20066 {-name=in_control-badflags -class=auxnet} {
    UINT32 pIf  UINT32 request  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_INROUTEDEL_START 20067 {-name=in_ifscrub-start -class=auxnet} {
    UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_INIFINIT_START 20068 {-name=in_ifinit-start -class=auxnet} {
    UINT32 ipAddr  UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_INIFADDRDEL_START 20069 {-name=in_ifaddr_remove-start -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_INADDMULT_START 20070 {-name=in_addmulti-start -class=auxnet} {
    UINT32 mcastAddr  UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_INADDMULT_NOBUFS 20071 {-name=in_addmulti-nomem -class=auxnet} {
    UINT32 mcastAddr  UINT32 pIf  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_INDELMULT_START 20072 {-name=in_delmulti-start -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_PCBALLOC_NOBUFS 20073 {-name=in_pcballoc-nomem -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_PCBBIND_NOADDR 20074 {-name=in_pcbbind-noaddr -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_PCBBIND_BADSOCK 20075 {-name=in_pcbbind-badsock -class=auxnet} {
    UINT32 localPort  UINT32 localAddr  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_PCBBIND_BADADDRLEN 20076 {-name=in_pcbbind-badaddrlen -class=auxnet} {
    UINT32 addrLen  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_PCBBIND_BADADDR 20077 {-name=in_pcbbind-badaddr -class=auxnet} {
    UINT32 localAddr  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_PCBBIND_BADPORT 20078 {-name=in_pcbbind-badport -class=auxnet} {
    UINT32 localPort  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_PCBLADDR_BADADDR 20079 {-name=in_pcbladdr-badaddr -class=auxnet} {
    UINT32 addrPort  UINT32 addrFam  UINT32 addrLen  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_PCBLADDR_BADIF 20080 {-name=in_pcbladdr-badif -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_PCBCONNECT_BADADDR 20081 {-name=in_pcbconnect-badaddr -class=auxnet} {
    UINT32 localPort  UINT32 localAddr  UINT32 dstAddr  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPTIMER_ROUTEDROP 20082 {-name=in_losing-start -class=corenet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_PCBBIND_START 20083 {-name=in_pcbbind-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_PCBCONNECT_START 20084 {-name=in_pcbconnect-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_PCBDISCONN_START 20085 {-name=in_pcbdisconnect-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_PCBNOTIFY_START 20086 {-name=in_pcbnotify-start -class=auxnet} {
    UINT32 dstAddr  UINT32 srcAddr  UINT32 command  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ICMPERR_START 20087 {-name=icmp_error-start -class=corenet} {
    UINT32 errCode  UINT32 errType  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ICMPERR_PANIC 20088 {-name=icmp_error-panic -class=corenet} {
    UINT32 errType  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ICMPIN_SHORTMSG 20089 {-name=icmp_input-shortmsg -class=corenet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ICMPIN_BADSUM 20090 {-name=icmp_input-badsum -class=corenet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ICMPIN_BADLEN 20091 {-name=icmp_input-badlen -class=corenet} {
    UINT32 ipHdrLen  UINT32 msgLen  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ICMPIN_START 20094 {-name=icmp_input-start -class=corenet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_ICMPREFLECT_START 20095 {-name=icmp_reflect-start -class=corenet} {
    UINT32 dstAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ICMPSEND_START 20096 {-name=icmp_send-start -class=corenet} {
    UINT32 dstAddr  UINT32 srcAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPINIT_PANIC 20098 {-name=ip_init-panic -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_IPIN_PANIC 20099 {-name=ipintr-panic -class=corenet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_IPIN_SHORTMSG 20100 {-name=ipintr-shortmsg -class=corenet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_IPIN_BADVERS 20101 {-name=ipintr-badvers -class=corenet} {
    UINT32 version  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPIN_BADHLEN 20102 {-name=ipintr-badhlen -class=corenet} {
    UINT32 hdrLength  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPIN_BADSUM 20103 {-name=ipintr-badsum -class=corenet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_IPIN_BADLEN 20104 {-name=ipintr-badlen -class=corenet} {
    UINT32 hdrLength  UINT32 ipLength  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPIN_BADMBLK 20105 {-name=ipintr-badmblk -class=corenet} {
    UINT32 ipLength  UINT32 mblkLength  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPIN_BADOPT 20106 {-name=ip_dooptions-badopt -class=corenet} {
    UINT32 errCode  UINT32 errType  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPFWD_BADADDR 20107 {-name=ip_forward-badaddr -class=corenet} {
    UINT32 dstAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPIN_FRAGDROP 20110 {-name=ipReAssemble-fragdrop -class=corenet} {
    UINT32 ipHdrFrag  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPIN_FINISH 20111 {-name=ipintr-recv -class=corenet} {
    UINT32 dstAddr  UINT32 srcAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPFWD_STATUS 20112 {-name=ip_forward-result -class=corenet} {
    UINT32 dstAddr  UINT32 srcAddr  UINT32 result  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPIN_GOODMBLK 20113 {-name=ipintr-newpkt -class=corenet} {
    UINT32 dstAddr  UINT32 srcAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPFRAGFREE_START 20114 {-name=ip_freef-start -class=auxnet} {
    UINT32 dstAddr  UINT32 srcAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPTIMER_FRAGFREE 20115 {-name=ip_slowtimo-start -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPINIT_START 20117 {-name=ip_init-start -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_ADDMRT_NOBUFS 20118 {-name=add_mrt-nomem -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_IPMRT_NOTINIT 20119 {-name=ip_mrouter_cmd-notinit -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPMRT_BADCMD 20120 {-name=ip_mrouter_cmd-badcmd -class=auxnet} {
    UINT32 request  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ADDVIF_BADINDEX 20121 {-name=add_vif-badindex -class=auxnet} {
    UINT32 maxIndex  UINT32 index  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ADDVIF_BADENTRY 20122 {-name=add_vif-badentry -class=auxnet} {
    UINT32 localAddr  UINT32 index  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ADDVIF_SEARCHFAIL 20123 {-name=add_vif-badaddr -class=auxnet} {
    UINT32 localAddr  UINT32 index  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ADDVIF_BADFLAGS 20124 {-name=add_vif-badif -class=auxnet} {
    UINT32 pIf  UINT32 index  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_DELVIF_BADINDEX 20125 {-name=del_vif-badindex -class=auxnet} {
    UINT32 maxIndex  UINT32 index  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_DELVIF_BADENTRY 20126 {-name=del_vif-badentry -class=auxnet} {
    UINT32 index  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TUNNEL_STATUS 20127 {-name=tunnel_send-result -class=corenet} {
    UINT32 dstAddr  UINT32 remoteAddr  UINT32 localAddr  UINT32 result  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_PHYINT_STATUS 20128 {-name=phyint_send-result -class=corenet} {
    UINT32 pIf  UINT32 result  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPMRT_START 20129 {-name=ip_mrouter_cmd-start -class=auxnet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPOUT_BADADDR 20130 {-name=ip_output-badaddr -class=corenet} {
    UINT32 dstAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPOUT_BADFLAGS 20131 {-name=ip_output-badaddrtype -class=corenet} {
    UINT32 pIf  UINT32 dstAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPOUT_CANTFRAG 20132 {-name=ip_output-badsize -class=corenet} {
    UINT32 pIf  UINT32 dstAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPOUT_SHORTMSG 20133 {-name=ip_output-shortmsg -class=corenet} {
    UINT32 pIf  UINT32 dstAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPOUTCTRL_BADCMD 20134 {-name=ip_ctloutput-badcmd -class=auxnet} {
    UINT32 optname  UINT32 level  UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPOUTCTRL_START 20135 {-name=ip_ctloutput-start -class=auxnet} {
    UINT32 optname  UINT32 level  UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPMLOOP_START 20136 {-name=ip_mloopback-start -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RNINIT_PANIC 20137 {-name=rn_init-panic-nomem -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RNADD_BADMASK 20138 {-name=rn_addmask-dupmask -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RNADD_NOMASK 20139 {-name=rn_new_radix_mask-nomem -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RNADD_BADROUTE 20140 {-name=rn_addroute-badroute -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RNDEL_BADREFCNT 20141 {-name=rn_delete-badrefcnt -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RNDEL_BADMASK 20142 {-name=rn_delete-badmask -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RNDEL_SEARCHFAIL 20143 {-name=rn_delete-noroute -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RNDEL_KEYSEARCHFAIL 20144 {-name=rn_delete-noroutekey -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RNDEL_EXTRAMASK 20145 {-name=rn_delete-extramask -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWATTACH_START 20149 {-name=raw_attach-start -class=corenet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWDETACH_START 20150 {-name=raw_detach-start -class=corenet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWIPREQ_PANIC 20152 {-name=rip_usrreq-panic -class=corenet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWCTLOUT_BADLEVEL 20153 {-name=rip_ctloutput-badlevel -class=auxnet} {
    UINT32 optname  UINT32 level  UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWCTLOUT_BADMEM 20154 {-name=rip_ctloutput-badmem -class=auxnet} {
    UINT32 optname  UINT32 level  UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWIPREQ_FAIL 20155 {-name=rip_usrreq-fail -class=corenet} {
    UINT32 error  UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWIPIN_NOSOCK 20156 {-name=rip_input-nosock -class=corenet} {
    UINT32 dstAddr  UINT32 srcAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWIPIN_LOST 20157 {-name=rip_input-fullbuf -class=corenet} {
    UINT32 dstAddr  UINT32 srcAddr  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWIPIN_START 20158 {-name=rip_input-start -class=corenet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_RAWIPOUT_FINISH 20159 {-name=rip_output-result -class=corenet} {
    UINT32 dstAddr  UINT32 srcAddr  UINT32 result  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWCTLOUT_START 20160 {-name=rip_ctloutput-start -class=auxnet} {
    UINT32 optname  UINT32 level  UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWIPREQ_START 20161 {-name=rip_usrreq-start -class=corenet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWIPINIT_START 20162 {-name=rip_init-start -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_RAWREQ_PANIC 20163 {-name=raw_usrreq-panic -class=corenet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWREQ_FAIL 20164 {-name=raw_usrreq-fail -class=corenet} {
    UINT32 error  UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWIN_LOST 20165 {-name=raw_input-fullbuf -class=corenet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWIN_START 20166 {-name=raw_input-start -class=corenet} {
    UINT32 protocol  UINT32 family  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWREQ_START 20168 {-name=raw_usrreq-start -class=corenet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RAWINIT_START 20169 {-name=raw_init-start -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_RTFREE_PANIC 20170 {-name=rtfree-panic -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_RTREQ_PANIC 20171 {-name=rtrequest-panic -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_RTSET_NOBUFS 20172 {-name=rt_setgate-nomem -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_RTFREE_BADREFCNT 20173 {-name=rtfree-badrefcnt -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RTALLOC_SEARCHFAIL 20174 {-name=rtalloc1-miss -class=auxnet} {
    UINT32 dstAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RTRESET_BADDEST 20175 {-name=rtredirect-error -class=auxnet} {
    UINT32 error  UINT32 gateAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RTREQ_BADROUTE 20176 {-name=rtrequest-error -class=auxnet} {
    UINT32 netmask  UINT32 gateAddr  UINT32 dstAddr  UINT32 error  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RTIOCTL_BADREQ 20177 {-name=rtioctl-badreq -class=auxnet} {
    UINT32 request  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RTALLOC_CLONE 20178 {-name=rtalloc1-clone -class=auxnet} {
    UINT32 dstAddr  UINT32 baseAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RTALLOC_SEARCHGOOD 20179 {-name=rtalloc1-match -class=auxnet} {
    UINT32 dstAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RTFREE_START 20180 {-name=rtfree-start -class=auxnet} {
    UINT32 dstAddr  UINT32 refcnt  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RTIOCTL_START 20181 {-name=rtioctl-start -class=auxnet} {
    UINT32 request  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ROUTEINIT_START 20182 {-name=route_init-start -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RTRESET_STATUS 20183 {-name=rtredirect-result -class=auxnet} {
    UINT32 netmask  UINT32 gateAddr  UINT32 dstAddr  UINT32 result  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RTINIT_START 20184 {-name=rtinit-start -class=auxnet} {
    UINT32 dstAddr  UINT32 command  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RTOUT_BADMSG 20185 {-name=route_output-nobufs -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RTOUT_PANIC 20186 {-name=route_output-panic -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_COPYDATA_PANIC 20187 {-name=m_copydata-panic -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RTOUTPUT_FAIL 20188 {-name=route_output-error -class=auxnet} {
    UINT32 error  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RTOUTPUT_START 20189 {-name=route_output-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_ROUTEREQ_START 20190 {-name=route_usrreq-start -class=auxnet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_RTSOCKINIT_START 20192 {-name=rtSockInit-start -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOCKIOCTL_START 20193 {-name=soo_ioctl-start -class=auxnet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOCKSELECT_START 20194 {-name=soo_select-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOCKUNSELECT_START 20195 {-name=soo_unselect-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPOOB_PANIC 20196 {-name=tcp_pulloutofband-panic -class=corenet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_BADSUM 20197 {-name=tcp_input-badsum -class=corenet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_TCPIN_BADSEG 20198 {-name=tcp_input-badhlen -class=corenet} {
    UINT32 hdrLen  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_SEARCHFAIL 20199 {-name=tcp_input-nopcb -class=corenet} {
    UINT32 dstPort  UINT32 dstAddr  UINT32 srcPort  UINT32 srcAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_BADSYNC 20200 {-name=tcp_input-badsync -class=corenet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_SENDFAIL 20201 {-name=tcp_input-rexmt -class=corenet} {
    UINT32 numAcks  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_START 20202 {-name=tcp_input-start -class=corenet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_TCPIN_DUPSEG 20203 {-name=tcp_reass-segdrop -class=corenet} {
    UINT32 seqlen  UINT32 seqno  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_PUREACK 20204 {-name=tcp_input-pureack -class=corenet} {
    UINT32 ackEnd  UINT32 ackStart  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_PUREDATA 20205 {-name=tcp_input-puredata -class=corenet} {
    UINT32 datalen  UINT32 seqno  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_ACCEPT 20206 {-name=tcp_input-accept -class=auxnet} {
    UINT32 recvseq  UINT32 sendseq  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_CONNECT 20207 {-name=tcp_input-connect -class=auxnet} {
    UINT32 recvseq  UINT32 sendseq  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_DATACLOSED 20208 {-name=tcp_input-dataclosed -class=corenet} {
    UINT32 datalen  UINT32 seqno  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_RESET 20209 {-name=tcp_input-reset -class=corenet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_SENDCLOSED 20210 {-name=tcp_input-sendclosed -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_CLOSEWAIT 20211 {-name=tcp_input-closewait -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_RECVCLOSED 20212 {-name=tcp_input-recvclosed -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_CLOSING 20213 {-name=tcp_input-closing -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_CLOSE_RESTART 20214 {-name=tcp_input-close-restart -class=auxnet} {
    UINT32 lostFlag  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_DUPDATA 20215 {-name=tcp_reass-dupdata -class=corenet} {
    UINT32 seqlen  UINT32 seqno  UINT32 startseq  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPIN_SHORTSEG 20216 {-name=tcp_input-shortseg -class=corenet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPOUT_HDRPANIC 20217 {-name=tcp_output-panic-hdrsize -class=corenet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPOUT_PANIC 20218 {-name=tcp_output-panic-notemplate -class=corenet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPOUT_FINISH 20219 {-name=tcp_output-result -class=corenet} {
    UINT32 result  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPINIT_HDRPANIC 20220 {-name=tcp_init-panic-hdrsize -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPRESPOND_START 20221 {-name=tcp_respond-start -class=corenet} {
    UINT32 flags  UINT32 seqNum  UINT32 ackNum  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPDROP_START 20222 {-name=tcp_drop-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPCLOSE_START 20223 {-name=tcp_close-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPNOTIFY_IGNORE 20224 {-name=tcp_notify-ignore -class=auxnet} {
    UINT32 error  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPNOTIFY_KILL 20225 {-name=tcp_notify-harderror -class=auxnet} {
    UINT32 error  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPNOTIFY_ERROR 20226 {-name=tcp_notify-softerror -class=auxnet} {
    UINT32 error  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPCTLIN_START 20227 {-name=tcp_ctlinput-start -class=auxnet} {
    UINT32 command  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPINIT_START 20228 {-name=tcp_init-start -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_TCPFASTTIMER_START 20229 {-name=tcp_fasttimo-start -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPSLOWTIMER_START 20230 {-name=tcp_slowtimo-start -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPTIMER_START 20231 {-name=tcp_timers-start -class=auxnet} {
    UINT32 timer  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPREQ_PANIC 20232 {-name=tcp_usrreq-panic -class=auxnet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPCTLOUT_NOPCB 20233 {-name=tcp_ctloutput-nopcb -class=auxnet} {
    UINT32 optname  UINT32 level  UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPATTACH_NOBUFS 20234 {-name=tcp_attach-nopcbmem -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPREQ_BADMEM 20235 {-name=tcp_usrreq-badmem -class=auxnet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPREQ_NOPCB 20236 {-name=tcp_usrreq-nopcb -class=auxnet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPREQ_FAIL 20237 {-name=tcp_usrreq-fail -class=auxnet} {
    UINT32 error  UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPCTLOUT_START 20238 {-name=tcp_ctloutput-start -class=auxnet} {
    UINT32 optname  UINT32 level  UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPREQ_START 20239 {-name=tcp_usrreq-start -class=auxnet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPATTACH_START 20240 {-name=tcp_attach-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_TCPDISCONN_START 20241 {-name=tcp_disconnect-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_UDPREQ_PANIC 20242 {-name=udp_usrreq-panic -class=auxnet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_UDPOUT_FAIL 20243 {-name=udp_output-error -class=corenet} {
    UINT32 result  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_UDPREQ_NOPCB 20244 {-name=udp_usrreq-nopcb -class=auxnet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_UDPIN_SHORTPKTHDR 20245 {-name=udp_input-shorthdr -class=corenet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_UDPIN_BADLEN 20246 {-name=udp_input-shortpkt -class=corenet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_UDPIN_BADSUM 20247 {-name=udp_input-badsum -class=corenet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_UDPIN_FULLSOCK 20248 {-name=udp_input-fullbuf -class=corenet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_UDPIN_SEARCHFAIL 20249 {-name=udp_input-nopcb -class=corenet} {
    UINT32 dstPort  UINT32 dstAddr  UINT32 srcPort  UINT32 srcAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_UDPIN_NOPORT 20250 {-name=udp_input-noport -class=corenet} {
    UINT32 dstPort  UINT32 dstAddr  UINT32 srcPort  UINT32 srcAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_UDPIN_START 20251 {-name=udp_input-start -class=corenet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_UDPOUT_FINISH 20252 {-name=udp_output-result -class=corenet} {
    UINT32 dstPort  UINT32 srcPort  UINT32 result  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_UDPNOTIFY_START 20253 {-name=udp_notify-error -class=auxnet} {
    UINT32 error  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_UDPCTLIN_START 20254 {-name=udp_ctlinput-start -class=auxnet} {
    UINT32 command  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_UDPREQ_START 20255 {-name=udp_usrreq-start -class=auxnet} {
    UINT32 request  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_UDPINIT_START 20257 {-name=udp_init-start -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_UDPIN_CACHEMISS 20258 {-name=udp_input-cachemiss -class=corenet} {
    UINT32 srcPort  UINT32 srcAddr  UINT32 dstPort  UINT32 dstAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_POOLINIT_PANIC 20259 {-name=_netStackPoolInit-panic-nomem -class=auxnet} {
    UINT32 memSize  UINT32 pNetPool  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_MEMINIT_PANIC 20260 {-name=mbinit-panic-error -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_DEVMEM_PANIC 20261 {-name=m_devget-panic-badwidth -class=auxnet} {
    UINT32 memWidth  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_MEMCOPY_PANIC 20262 {-name=m_copym-panic-error -class=auxnet} {
    UINT32 pData  UINT32 dataLen  UINT32 dataOffset  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_MEMFREE_PANIC 20263 {-name=m_free-panic-error -class=auxnet} {
    UINT32 pMblk  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOFREE_PANIC 20264 {-name=sofree-panic -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOCLOSE_PANIC 20265 {-name=soclose-panic -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOACCEPT_PANIC 20266 {-name=soaccept-panic -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOSEND_FAIL 20267 {-name=sosend-error -class=corenet} {
    UINT32 error  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SORECV_FAIL 20268 {-name=soreceive-error -class=corenet} {
    UINT32 error  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOCREATE_SEARCHFAIL 20269 {-name=socreate-nosocktype -class=auxnet} {
    UINT32 type  UINT32 protocol  UINT32 domain  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOCONNECT_BADSOCK 20271 {-name=soconnect-denied -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SODISCONN_STATUS 20272 {-name=sodisconnect-result -class=auxnet} {
    UINT32 result  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOCLOSE_WAIT 20273 {-name=soclose-sleep -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOCREATE_START 20274 {-name=socreate-start -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_SOBIND_START 20275 {-name=sobind-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOLISTEN_START 20276 {-name=solisten-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOFREE_START 20277 {-name=sofree-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOCLOSE_START 20278 {-name=soclose-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOABORT_START 20279 {-name=soabort-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOACCEPT_START 20280 {-name=soaccept-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOCONNECT_START 20281 {-name=soconnect-start -class=auxnet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOSEND_FINISH 20283 {-name=sosend-finish -class=corenet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SORECV_FINISH 20284 {-name=soreceive-finish -class=corenet} {
    UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SOSHUTDOWN_START 20285 {-name=soshutdown-start -class=auxnet} {
    UINT32 shutdownType  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SBAPPENDADDR_PANIC 20286 {-name=sbappendaddr-panic -class=corenet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SBAPPENDCTRL_PANIC 20287 {-name=sbappendcontrol-panic -class=auxnet} {
    UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SBFLUSH_PANIC 20288 {-name=sbflush-panic -class=auxnet} {
    UINT32 sbLockFlag  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_SBDROP_PANIC 20289 {-name=sbdrop-panic -class=auxnet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_SBWAIT_SLEEP 20290 {-name=sbwait-sleep -class=corenet} {UINT32 wvNetEventId}
wvEvent WV_NETEVENT_SBWAKEUP_START 20291 {-name=sbwakeup-start -class=corenet} {
    UINT32 wakeupType  UINT32 sockNum  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_HASHINIT_PANIC 20292 {-name=hashinit-panic -class=corenet} {
    UINT32 hashType  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_UDPIN_PCBGOOD 20293 {-name=udp_input-newdata -class=corenet} {
    UINT32 srcPort  UINT32 srcAddr  UINT32 dstPort  UINT32 dstAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPOUT_CACHEMISS 20294 {-name=ip_output-cachemiss -class=corenet} {
    UINT32 routeAddr  UINT32 dstAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPOUT_FINISH 20295 {-name=ip_output-result -class=corenet} {
    UINT32 dstAddr  UINT32 srcAddr  UINT32 pIf  UINT32 result  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPOUT_SENDALL 20296 {-name=ip_output-sendall -class=corenet} {
    UINT32 mtuLen  UINT32 pktLen  UINT32 dstAddr  UINT32 srcAddr  UINT32 wvNetEventId
}
wvEvent WV_NETEVENT_IPOUT_SENDFRAG 20297 {-name=ip_output-sendfrag -class=corenet} {
    UINT32 mtuLen  UINT32 hdrLen  UINT32 pktLen  UINT32 dstAddr  UINT32 wvNetEventId
}
