# UNTESTED: this file has not been built. From the root of the repository:
#   docker build -f deploy/Dockerfile -t ensue .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /ensue ./cmd/ensue && mkdir /data

# The binary needs the C library's loader, through which it finds a GPU's driver.
FROM gcr.io/distroless/base-debian12:nonroot
COPY --from=build /ensue /ensue
COPY --from=build --chown=nonroot:nonroot /data /data
ENV ENSUE_DATA=/data
VOLUME /data
ENTRYPOINT ["/ensue"]
CMD ["run", "--follow"]
