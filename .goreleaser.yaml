# Archives for every platform, in dist/:  goreleaser release --snapshot --clean
# On a tag, without --snapshot, they carry the tag's version.
version: 2
project_name: kafkasim

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/kafkasim/kafkasim/cli.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files: [README.md, docs]

checksum:
  name_template: checksums.txt

# The archives are built, not published.
release:
  disable: true
