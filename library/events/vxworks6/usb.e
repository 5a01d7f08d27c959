# VxWorks 6.9 and 7: the USB host and peripheral stacks.

wvEvent USB_TARG_INIT_EXIT 10120 {-name=usbTargInitExit -class=usbperipheralstack} {BLOB EventDescr}
wvEvent USB_TARG_DEFAULT_PIPE 10121 {-name=usbTargDefaultPipe -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_TARG_DEVICE_CONTROL 10122 {-name=usbTargDeviceControl -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_TARG_PIPE_FUNC 10123 {-name=usbTargPipeFunc -class=usbperipheralstack} {BLOB EventDescr}
wvEvent USB_HAL_INIT_EXIT 10124 {-name=usbHalInitExit -class=usbperipheralstack} {BLOB EventDescr}
wvEvent USB_HAL_INTERRUPT_HANDLER 10125 {-name=usbHalInterruptHandler -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_HAL_DEVICE_CNTL 10126 {-name=usbHalDeviceControl -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_HAL_ENDOINT 10127 {-name=usbHalEndpoint -class=usbperipheralstack} {BLOB EventDescr}
wvEvent USB_TCD_ISP1582_INIT_EXIT 10128 {-name=usbTcdIsp1582InitExit -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_TCD_ISP1582_INTERRUPT 10129 {-name=usbTcdIsp1582Interrupt -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_TCD_ISP1582_ENDPOINT 10130 {-name=usbTcdIsp1582Endpoint -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_TCD_ISP1582_DEVICE_CONTROL 10131 {-name=usbTcdIsp1582DeviceControl -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_TCD_PDIUSBD12_DEVCE_CONTROL 10132 {-name=usbTcdPdiusbd12DevControl -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_TCD_PDIUSBD12_ENDPOINT 10133 {-name=usbTcdPdiusbd12Endpoint -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_TCD_PDIUSBD12_INIT_EXIT 10134 {-name=usbTcdPdiusbd12InitExit -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_TCD_PDIUSBD12_INTERRUPT_ 10135 {-name=usbTcdPdiusbd12Interrupt -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_TCD_NET2280_INIT_EXIT 10136 {-name=usbTcdNet2280InitExit -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_TCD_NET2280_INTERRUPT 10137 {-name=usbTcdNet2280Interrupt -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_TCD_NET2280_DEVICE_CONTROL 10138 {-name=usbTcdNet2280DeviceControl -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_TCD_NET2280_ENDPOINT 10139 {-name=usbTcdNet2280Endpoint -class=usbperipheralstack} {
    BLOB EventDescr
}
wvEvent USB_EHCI_WV_INIT_EXIT 10150 {-name=usbEhciInitExit -class=usbhoststack} {BLOB EventDescr}
wvEvent USB_EHCI_WV_EVENT_HANDLER 10151 {-name=usbEhciEventHandler -class=usbhoststack} {
    BLOB EventDescr
}
wvEvent USB_EHCI_WV_PORT_ROUTE 10152 {-name=usbEhciPortRoute -class=usbhoststack} {BLOB EventDescr}
wvEvent USB_EHCI_WV_TRANSFER 10153 {-name=usbEhciTransfer -class=usbhoststack} {BLOB EventDescr}
wvEvent USB_OHCI_WV_INIT_EXIT 10160 {-name=usbOhciInitExit -class=usbhoststack} {BLOB EventDescr}
wvEvent USB_OHCI_WV_EVENT_HANDLER 10161 {-name=usbOhciEventHandler -class=usbhoststack} {
    BLOB EventDescr
}
wvEvent USB_OHCI_WV_TRANSFER 10162 {-name=usbOhciTransfer -class=usbhoststack} {BLOB EventDescr}
wvEvent USB_UHCI_WV_INIT_EXIT 10170 {-name=usbUhciInitExit -class=usbhoststack} {BLOB EventDescr}
wvEvent USB_UHCI_WV_EVENT_HANDLER 10171 {-name=usbUhciEventHandler -class=usbhoststack} {
    BLOB EventDescr
}
wvEvent USB_UHCI_WV_TRANSFER 10172 {-name=usbUhciTransfer -class=usbhoststack} {BLOB EventDescr}
wvEvent USB_USBD_WV_INIT_EXIT 10180 {-name=usbUsbdInitExit -class=usbhoststack} {BLOB EventDescr}
wvEvent USB_USBD_WV_REGISTER 10181 {-name=usbUsbdRegister -class=usbhoststack} {BLOB EventDescr}
wvEvent USB_USBD_WV_DEVICE 10182 {-name=usbUsbdDevice -class=usbhoststack} {BLOB EventDescr}
wvEvent USB_USBD_WV_REQUEST 10183 {-name=usbUsbdRequest -class=usbhoststack} {BLOB EventDescr}
wvEvent USB_HUB_WV_INIT_EXIT 10190 {-name=usbHubInitExit -class=usbhoststack} {BLOB EventDescr}
wvEvent USB_HUB_WV_EVENT_HANDLER 10191 {-name=usbHubEventHandler -class=usbhoststack} {
    BLOB EventDescr
}
wvEvent USB_HUB_WV_DEVICE 10192 {-name=usbHubDevice -class=usbhoststack} {BLOB EventDescr}
wvEvent USB_HUB_WV_TRANSFER 10193 {-name=usbHubTransfer -class=usbhoststack} {BLOB EventDescr}
