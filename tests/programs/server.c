/* A server on loopback with four threads. It writes its port to the file `port`, and answers each
 * connection with a line after some work. Any system call that fails ends it. */
#include <arpa/inet.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "spin.h"

SPINNER(render_page)

static void *serve(void *listener)
{
    prctl(PR_SET_NAME, "handler");
    for (;;) {
        int client = accept(*(int *)listener, NULL, NULL);
        render_page(20);
        if (client < 0 || send(client, "served\n", 7, MSG_NOSIGNAL) != 7)
            exit(1);
        close(client);
    }
}

int main(void)
{
    /* Where Yama is on, only ancestors may trace a process that does not say this. */
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, 8) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0)
        return 1;
    pthread_t thread;
    for (int i = 0; i < 4; i++)
        pthread_create(&thread, NULL, serve, &listener);
    FILE *file = fopen("port.part", "w");
    if (!file || fprintf(file, "%d\n", ntohs(address.sin_port)) < 0 || fclose(file) != 0 ||
        rename("port.part", "port") != 0)
        return 1;
    sleep(200);
    return 0;
}
