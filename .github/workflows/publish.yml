# Pushing the tag v1.2.3 publishes that version. It needs no token: on npm, name this workflow as
# the package's trusted publisher.
name: Publish

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
    runs-on: ubuntu-latest
    container: node:24-bookworm
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - name: Install an npm that has trusted publishing
        run: npm install --global 'npm@^11.5.1'
      - name: Name the repository, which npm compares with the one that publishes
        run: npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: npm ci --ignore-scripts
      - run: npm publish
