# The release image; prepare-image-context writes its context. Without a RUN step, every architecture builds without emulation.

# Debian with git and CA certificates.
ARG BASE_IMAGE=docker.io/library/buildpack-deps:trixie-scm
FROM ${BASE_IMAGE}
ARG TARGETARCH
COPY ${TARGETARCH}/ /usr/local/bin/
# Writable for any `--user`; it holds the caches.
ENV HOME=/tmp
USER 65532
WORKDIR /work
ENTRYPOINT ["crdmatrix"]
