/* Usage: symbol_server DIRECTORY COMMAND...
 * Runs the command with $DEBUGINFOD_URLS set to a server on loopback, which gives the files below
 * the directory and lists what it was asked for in "requests". If the directory is "hung" it never
 * answers, and if it is "dead" it refuses connections. */
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void answer(FILE *client, const char *directory)
{
    char line[1024], asked[512] = "", path[1024];
    while (fgets(line, sizeof line, client) && strcmp(line, "\r\n") != 0)
        sscanf(line, "GET %511s", asked);
    FILE *log = fopen("requests", "a");
    fprintf(log, "%s\n", asked);
    fclose(log);
    if (strcmp(directory, "hung") == 0)
        return;
    snprintf(path, sizeof path, "%s%s", directory, asked);
    struct stat status = {0};
    FILE *file = stat(path, &status) == 0 ? fopen(path, "r") : NULL;
    dprintf(fileno(client), "HTTP/1.1 %s\r\nConnection: close\r\nContent-Length: %ld\r\n\r\n",
            file ? "200 OK" : "404 Not Found", (long)status.st_size);
    for (size_t size; file && (size = fread(line, 1, sizeof line, file)) > 0;)
        if (write(fileno(client), line, size) < 0)
            break;
    if (file)
        fclose(file);
    fclose(client);
}

int main(int argc, char **argv)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (argc < 3 || bind(listener, (struct sockaddr *)&address, size) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0 ||
        (strcmp(argv[1], "dead") != 0 && listen(listener, 8) != 0))
        return 99;
    pid_t server = fork();
    if (server == 0) {
        for (int client; (client = accept(listener, NULL, NULL)) >= 0;)
            answer(fdopen(client, "r"), argv[1]);
        return 0;
    }
    char url[64];
    snprintf(url, sizeof url, "http://127.0.0.1:%d", ntohs(address.sin_port));
    setenv("DEBUGINFOD_URLS", url, 1);
    setenv("DEBUGINFOD_CACHE_PATH", "cache", 1);
    setenv("no_proxy", "*", 1);
    pid_t command = fork();
    if (command == 0)
        return execvp(argv[2], argv + 2);
    int status;
    waitpid(command, &status, 0);
    if (server > 0)
        kill(server, SIGKILL);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 99;
}
