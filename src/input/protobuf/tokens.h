/* The tokens of the protocol buffer text format. */
#ifndef FLAMEFOLD_INPUT_PROTOBUF_TOKENS_H
#define FLAMEFOLD_INPUT_PROTOBUF_TOKENS_H

#include "aggregate/base/buffer.h"

enum token_kind { TOKEN_END, TOKEN_WORD, TOKEN_STRING, TOKEN_SIGN };

struct tokens {
    struct span rest;
    size_t line; /* Of the current token. */
    enum token_kind kind;
    struct span text; /* A name or number; a string with its quotes; one other character. */
};

/* Starts at the first token. */
struct tokens tokens_of(struct span text, size_t first_line);
void tokens_advance(struct tokens *tokens);

/* If the current token is one of these characters, advances and returns it; else returns 0. */
char tokens_accept(struct tokens *tokens, const char *signs);

/* Appends the bytes that a string token stands for. */
bool tokens_unquote(struct span token, struct buffer *out, struct error *err);

#endif
