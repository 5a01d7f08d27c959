/*
 * Reads a log's files through Tcl's file system, and tells the script how far it has got.
 */
#include "tcl/load.h"

/* A raw read goes straight to its place, and not through the channel's buffers. */
static bool
ReadFile(void *clientData, uint8_t *bytes, size_t *size)
{
    EbLogFile *file = clientData;
    const Tcl_Size count =
        Tcl_ReadRaw(Tcl_GetTopChannel(file->channel), (char *)bytes, (Tcl_Size)*size);
    if (count < 0) {
        Tcl_Interp *interp = file->load->package->interp;
        Tcl_SetObjResult(interp, Tcl_ObjPrintf("error reading \"%s\": %s",
                                               Tcl_GetString(file->path), Tcl_PosixError(interp)));
        return EbHostFailed(file->load->package);
    }
    file->hasShrunk |= count == 0 && *size > 0 && file->done < file->size;
    *size = (size_t)count;
    file->done += *size;
    file->load->done += *size;
    return true;
}

bool
EbLogFileOpen(EbLogFile *file, EbLoading *load, Tcl_Obj *path)
{
    EbPackage *package = load->package;
    *file = (EbLogFile){.load = load, .path = path};
    file->channel = Tcl_FSOpenFileChannel(package->interp, path, "rb", 0);
    if (!file->channel) {
        return EbHostFailed(package);
    }
    Tcl_StatBuf *status = Tcl_AllocStatBuf();
    if (Tcl_FSStat(path, status) == 0) {
        file->size = Tcl_GetSizeFromStat(status);
    }
    Tcl_Free((char *)status);
    file->input = EbInputOpen(&package->engine, EbGetText(package, path), ReadFile, file);
    return file->input != NULL;
}

void
EbLogFileClose(EbLogFile *file)
{
    EbInputClose(file->input);
    if (file->channel) {
        Tcl_Close(NULL, file->channel);
    }
}

const char *
EbLogFileLoss(const EbLogFile *file)
{
    return file->hasShrunk ? "the file was truncated while it was read" : EbInputLoss(file->input);
}

bool
EbReportProgress(const EbLoading *load)
{
    return EbPoll(&load->package->engine, load->done, load->size);
}
