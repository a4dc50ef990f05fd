name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test-and-package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      SIGNS_MAC: ${{ secrets.APPLE_CERTIFICATE != '' && github.ref_type == 'tag' }}
      SIGNS_WINDOWS: ${{ secrets.WINDOWS_CERTIFICATE != '' && github.ref_type == 'tag' }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v6
        with:
          node-version: 26
          cache: npm

      - name: Install the desktop for the tests
        if: runner.os == 'Linux'
        run: |
          sudo "$(command -v node)" scripts/setup.js --tests --system-only
          sudo apt-get install -y xauth
          # Chromium's sandbox needs user namespaces, which Ubuntu keeps from programs that it does not know.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - name: Lint, type-check and test
        run: bash .ci/run

      - name: Import the Apple certificate
        if: runner.os == 'macOS' && env.SIGNS_MAC == 'true'
        env:
          CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          API_KEY: ${{ secrets.APPLE_API_KEY }}
          API_KEY_ID: ${{ secrets.APPLE_API_KEY_ID }}
          API_ISSUER: ${{ secrets.APPLE_API_ISSUER }}
          IDENTITY: ${{ secrets.APPLE_SIGNING_IDENTITY }}
        run: |
          keychain="$RUNNER_TEMP/signing.keychain-db"
          echo "$CERTIFICATE" | base64 --decode > "$RUNNER_TEMP/certificate.p12"
          echo "$API_KEY" > "$RUNNER_TEMP/key.p8"
          security create-keychain -p "$PASSWORD" "$keychain"
          security set-keychain-settings -lut 21600 "$keychain"
          security unlock-keychain -p "$PASSWORD" "$keychain"
          security import "$RUNNER_TEMP/certificate.p12" -P "$PASSWORD" -A -t cert -f pkcs12 -k "$keychain"
          security set-key-partition-list -S apple-tool:,apple: -k "$PASSWORD" "$keychain"
          security list-keychains -d user -s "$keychain"
          {
            echo "APPLE_SIGNING_IDENTITY=$IDENTITY"
            echo "APPLE_API_KEY_FILE=$RUNNER_TEMP/key.p8"
            echo "APPLE_API_KEY_ID=$API_KEY_ID"
            echo "APPLE_API_ISSUER=$API_ISSUER"
          } >> "$GITHUB_ENV"

      - name: Import the Windows certificate
        if: runner.os == 'Windows' && env.SIGNS_WINDOWS == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = Join-Path $env:RUNNER_TEMP 'certificate.pfx'
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $certificate = Import-PfxCertificate $file -CertStoreLocation Cert:\CurrentUser\My -Password $password
          "WINDOWS_CERTIFICATE_SHA1=$($certificate.Thumbprint)" >> $env:GITHUB_ENV
          (Resolve-Path "${env:ProgramFiles(x86)}\Windows Kits\10\bin\10.*\x64")[-1].Path >> $env:GITHUB_PATH

      - name: Package
        run: |
          npm run package
          cd out
          # An artifact loses modes and links, which an archive keeps.
          for app in bori-*; do tar -czf "$app.tar.gz" "$app"; done

      - uses: actions/upload-artifact@v7
        with:
          name: bori-${{ runner.os }}
          path: out/*.tar.gz
          if-no-files-found: error

      # The checks that need a person are skipped. This uses the NW.js release that users get.
      - name: Self-test
        timeout-minutes: 10
        env:
          BORI_CLAUDE: node_modules/@anthropic-ai/claude-code/bin/claude.exe
        run: |
          self_test='node bin/bori.js doctor --self-test --report out/self-test.json'
          if [ "$RUNNER_OS" = Linux ]; then
            xvfb-run --auto-servernum --server-args='-screen 0 1280x800x24' \
              sh -c "openbox & picom --backend xrender --config /dev/null & sleep 2; $self_test"
          else
            $self_test
          fi

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: self-test-${{ runner.os }}
          path: out/self-test.json
