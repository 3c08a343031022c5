/* A stand-in for a web service, on loopback. It prints its port, and serves until it is killed.
 *
 * Each request goes into ./request, with its body in ./body, and `./respond METHOD TARGET` then
 * prints the status on one line and the answer after it. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static void save_request(FILE *client, char *method, char *target)
{
    FILE *head = fopen("request", "w"), *body = fopen("body", "w");
    char line[4096];
    long length = 0;
    if (!head || !body || fscanf(client, "%15s %1023s", method, target) != 2)
        exit(1);
    while (fgets(line, sizeof line, client) && strcmp(line, "\r\n") != 0) {
        fputs(line, head);
        if (strncasecmp(line, "Content-Length:", 15) == 0)
            length = strtol(line + 15, NULL, 10);
    }
    while (length-- > 0)
        fputc(fgetc(client), body);
    fclose(head);
    fclose(body);
}

static void serve(int connection)
{
    FILE *client = fdopen(connection, "r");
    char method[16], target[1024], line[4096];
    save_request(client, method, target);
    setenv("METHOD", method, 1);
    setenv("TARGET", target, 1);
    FILE *answer = popen("./respond \"$METHOD\" \"$TARGET\"", "r");
    if (!answer || !fgets(line, sizeof line, answer))
        exit(1);
    dprintf(connection, "HTTP/1.1 %.3s -\r\nConnection: close\r\n\r\n", line);
    while (fgets(line, sizeof line, answer))
        dprintf(connection, "%s", line);
    pclose(answer);
    fclose(client);
}

int main(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, 8) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0)
        return 1;
    printf("%d\n", ntohs(address.sin_port));
    fflush(stdout);
    for (int connection; (connection = accept(listener, NULL, NULL)) >= 0;)
        serve(connection);
    return 1;
}
