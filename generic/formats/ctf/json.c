#include "formats/ctf/json.h"

const EbJson *
EbJsonMember(const EbJson *object, const char *key)
{
    const EbJson *member = object && object->kind == JSON_OBJECT ? object->first : NULL;
    while (member && strcmp(member->key, key) != 0) {
        member = member->next;
    }
    return member;
}

#ifdef HAVE_YAJL

#include <yajl/yajl_parse.h>

/* A structure takes three levels: itself, its list of members, and a member. */
enum { MAX_DEPTH = 3 * CTF_MAX_NESTING + 8 };

typedef struct Builder {
    const EbCtfMetadata *metadata;
    EbArena *arena;
    yajl_handle parser;
    const char *text;
    size_t counted; /* the bytes whose newlines are counted in `line` */
    uint32_t line;
    const char *key;
    size_t depth;
    EbJson *open[MAX_DEPTH + 1]; /* the first holds the result */
    EbJson **link;               /* where the next value goes */
} Builder;

static void
CountLines(Builder *builder, size_t end)
{
    for (; builder->counted < end; builder->counted++) {
        builder->line += builder->text[builder->counted] == '\n';
    }
}

static EbJson *
Add(Builder *builder, EbJsonKind kind, const void *text, size_t length)
{
    CountLines(builder, yajl_get_bytes_consumed(builder->parser));
    const EbJson model = {.kind = kind,
                          .line = builder->line,
                          .key = builder->key,
                          .text = EbArenaString(builder->arena, text, length)};
    EbJson *value = model.text ? EbArenaCopy(builder->arena, &model, sizeof model) : NULL;
    if (value) {
        builder->open[builder->depth]->count++;
        *builder->link = value;
        builder->link = &value->next;
    }
    return value;
}

static int
OnNull(void *builder)
{
    return Add(builder, JSON_NULL, "", 0) != NULL;
}

static int
OnBoolean(void *builder, int isTrue)
{
    return Add(builder, JSON_BOOLEAN, isTrue ? "1" : "0", 1) != NULL;
}

static int
OnNumber(void *builder, const char *text, size_t length)
{
    return Add(builder, JSON_NUMBER, text, length) != NULL;
}

static int
OnString(void *builder, const unsigned char *text, size_t length)
{
    return Add(builder, JSON_STRING, text, length) != NULL;
}

static int
OnKey(void *context, const unsigned char *text, size_t length)
{
    Builder *builder = context;
    builder->key = EbArenaString(builder->arena, (const char *)text, length);
    return builder->key != NULL;
}

static int
Open(Builder *builder, EbJsonKind kind)
{
    EbJson *value = Add(builder, kind, "", 0);
    if (!value) {
        return false;
    }
    if (builder->depth == MAX_DEPTH) {
        return EbCtfCheckNesting(builder->metadata, builder->line, MAX_DEPTH);
    }
    builder->open[++builder->depth] = value;
    builder->link = &value->first;
    return true;
}

static int
OnObject(void *builder)
{
    return Open(builder, JSON_OBJECT);
}

static int
OnArray(void *builder)
{
    return Open(builder, JSON_ARRAY);
}

static int
OnEnd(void *context)
{
    Builder *builder = context;
    builder->link = &builder->open[builder->depth--]->next;
    return true;
}

static void
Complain(const Builder *builder)
{
    unsigned char *message = yajl_get_error(builder->parser, 0, NULL, 0);
    const char *cause = message ? (const char *)message : "";
    EbCtfSetError(builder->metadata, NULL, builder->line, "bad JSON: %.*s",
                  (int)strcspn(cause, "\n"), cause);
    yajl_free_error(builder->parser, message);
}

const EbJson *
EbJsonParse(const EbCtfMetadata *metadata, EbArena *arena, const char *text, size_t length,
            uint32_t *line)
{
    static const yajl_callbacks callbacks = {
        OnNull, OnBoolean, NULL, NULL, OnNumber, OnString, OnObject, OnKey, OnEnd, OnArray, OnEnd};
    EbJson holder = {0};
    Builder builder = {
        metadata, arena, .text = text, .line = *line, .open = {&holder}, .link = &holder.first};
    /* yajl crashes if an allocation fails, so it uses malloc and not the engine's allocator. */
    builder.parser = yajl_alloc(&callbacks, NULL, &builder);
    yajl_status status = yajl_parse(builder.parser, (const unsigned char *)text, length);
    CountLines(&builder,
               status == yajl_status_ok ? length : yajl_get_bytes_consumed(builder.parser));
    if (status == yajl_status_ok) {
        status = yajl_complete_parse(builder.parser);
    }
    if (status == yajl_status_error) {
        Complain(&builder);
    }
    yajl_free(builder.parser);
    *line = builder.line;
    return status == yajl_status_ok ? holder.first : NULL;
}

#else

const EbJson *
EbJsonParse(const EbCtfMetadata *metadata, EbArena *arena, const char *text, size_t length,
            uint32_t *line) /* NOLINT(readability-non-const-parameter) */
{
    (void)arena, (void)text, (void)length, (void)line;
    EbSetErrorAt(metadata->arena->engine, EB_ERROR_FORMAT, metadata->file, 0,
                 "%s: this is CTF 2, which was left out of this build for want of yajl: install "
                 "libyajl-dev, and configure and build again",
                 metadata->file);
    return NULL;
}

#endif
