FROM mambaorg/micromamba:2.3.2 AS build
USER root
WORKDIR /src
# The environment is a layer of its own, so that a change to the sources does not fetch it again.
COPY dev environment.yml ./
COPY client/toolchains.sh client/
RUN ./dev exec true
COPY . .
RUN ./dev image /image

# Only the server and its libraries: no shell, and nothing to write to.
FROM scratch
COPY --from=build /image /
# The loader needs /proc to follow a path relative to the program, and this works without it.
ENV LD_LIBRARY_PATH=/lib/isoclass \
    ISOCLASS_LISTEN=0.0.0.0:50051 \
    ISOCLASS_METRICS_LISTEN=0.0.0.0:9464
USER 65532:65532
EXPOSE 50051 9464
ENTRYPOINT ["/bin/isoclass-server"]
