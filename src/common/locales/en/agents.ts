export const agentsCatalog = {
  checks: {
    version: '{name} {version} (tested with {testedVersion})',
    noVersion: '{name} (tested with {testedVersion})',
    noIntegration: 'sessions are read from its files.',
    notConnected: 'not connected, so Bori may not see when a session waits for you.',
    otherHome: 'connected to the Bori in {home}.',
    outdated: 'Bori’s part of {path} was written for another version or home of Bori.',
    connect: 'Run `bori connect`.',
    connectAfterward: 'Then run `bori connect`.',
    unknownFormat:
      'its latest conversation has a format that Bori does not know, so sessions may lack details or be missing.',
    unreadable: 'its conversations cannot be read ({cause}), so sessions may lack details or be missing.',
    updateBori: 'Update Bori.',
  },
  codex: {
    nextStep: 'Codex will ask you to trust Bori’s hooks when it next starts. They only report that a session waits.',
    untrusted: 'Bori’s hooks are not trusted yet, so a session outside Codex’s daemon shows as working while it waits.',
    trust: 'Start `codex` and trust the hooks.',
    daemonFailed: 'its daemon does not answer as expected ({cause}), so requests stay in the terminal.',
    restartDaemon: 'Run `codex app-server daemon restart`, or update Bori.',
  },
  copilot: {
    nextStep:
      'To answer Copilot CLI from the pet, start it with `copilot --experimental` and allow the “bori-pet” extension.',
    notExperimental: 'it loads extensions only in experimental mode, so requests stay in the terminal.',
    enableExperimental: 'Start it once with `copilot --experimental`.',
  },
  gemini: {
    nextStep: 'Restart Gemini CLI if it is open. Bori shows when it waits, and you answer in its terminal.',
    disabled: '{path} turns Bori’s hooks off, so a session shows as working while it waits.',
    enable: 'Turn them on under “hooksConfig”.',
  },
  integration: {
    invalidFile: 'Bori cannot use {path} and has left it alone: {cause}. Correct the file and try again.',
    notObject: '“{key}” is not an object',
    notList: '“{key}” is not a list',
    foreignFile: '{path} was not written by Bori, so Bori has left it alone. Move it away and try again.',
    unwritable: 'Bori cannot change {path} ({cause}). Make it writable and try again.',
  },
  opencode: {
    nextStep: 'Restart opencode if it is open, so that it loads Bori’s plugin.',
    alwaysScope: 'until opencode restarts',
  },
  program: {
    notFound: '`{program}` is not on PATH. Install {name}, or add its folder to PATH.',
  },
}
