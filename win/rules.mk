# What only a build for Windows has. Makefile.in includes it.

DEFINES  += -D__USE_MINGW_ANSI_STDIO=1 -DTCL_DIGITS=\"$(TCL_DIGITS)\"
LIBS     += -lws2_32
TEST_LIBS = -lgdi32
# MinGW's own isnan and isfinite would set it off.
WARNINGS += -Wno-float-conversion

binaries: eventbase.tcl

eventbase.exe: obj/win/launcher.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

eventbase.tcl: $(srcdir)/win/eventbase.tcl.in Makefile
	sed 's|%LIBRARY%|$(LIBRARY)|' $< >$@

# Windows has no man, and so the manual goes as HTML, beside its Markdown.
dist-win: binaries
	rm -rf $(PACKAGE_DIR) $(ZIP)
	mkdir -p $(PACKAGE_DIR)/doc
	cp -RL $(LIBRARY) $(LAUNCHER) eventbase.tcl pkgIndex.tcl \
	    $(addprefix $(srcdir)/,library README.md LICENSE) $(NOTICES) $(PACKAGE_DIR)
	cp $(srcdir)/doc/*.md $(srcdir)/doc/*.png $(PACKAGE_DIR)/doc
	$(if $(LOWDOWN),for page in $(PACKAGE_DIR)/README.md $(PACKAGE_DIR)/doc/*.md; do \
	    $(FORMAT_PAGE) html $$page >$${page%.md}.html || exit; \
	done)
	$(STRIP) $(addprefix $(PACKAGE_DIR)/,$(LIBRARY) $(LAUNCHER))
	zip -qrX $(ZIP) $(PACKAGE_DIR) -x '*/.*'
	rm -rf $(PACKAGE_DIR)

test: dist-win test-tools
	$(srcdir)/win/test-under-wine "$(TCLSH)" $(ZIP) $(TESTFLAGS)
