export const hostCatalog = {
  cli: {
    about: 'A desktop pet for people who work with Claude Code.',
    help: 'See `bori --help`.',
    unknown: 'There is no command “{name}”.',
  },
  confirmer: {
    cancelLabel: 'Cancel',
    declined: 'The answer was no, so nothing has changed.',
    noTerminal:
      'This needs your yes, and there is nowhere to ask. Run it in a terminal while no other `bori` command runs, or start the pet with `bori`.',
    noPage: 'This needs your yes, and Bori has no window to ask in. Open its address in a browser and try again.',
  },
  connectHost: {
    unresponsive: 'Bori (process {pid}) is not responding. Run `bori quit` to stop it, then try again.',
    locked: 'Another Bori has {home} and does not answer. Run `bori quit`, then try again.',
  },
  directories: {
    missing: 'The folder {directory} does not exist. Choose another in Settings.',
    untrusted:
      'Bori has not been allowed to work in {directory}. Open its chat and confirm the folder, or choose another.',
    title: 'Trust this folder?',
    explanation:
      'Starting Claude here runs the folder’s own hooks and MCP servers. Go on only if you trust what is in it.',
    confirmLabel: 'Trust folder',
    cancelLabel: 'Cancel',
  },
  home: {
    unwritable: 'Bori cannot write in {directory}: {cause}.',
    diskFull: 'the disk is full',
    freeSpace: 'Free some space, or set BORI_HOME to a folder on another disk.',
    makeWritable: 'Make it a folder that your user can write in, or set BORI_HOME to another.',
  },
  hostChecks: {
    running: 'Running (process {pid}).',
    notRunning: 'Not running.',
    unresponsive: 'Process {pid} is not responding.',
    unreachable: 'A process holds {path}, and does not answer.',
    quit: 'If that lasts, run `bori quit`.',
    damaged: '{path} is damaged.',
    start: 'Start Bori, which replaces it.',
    inaccessible: '{path} cannot be opened: {cause}.',
    remove: 'Quit Bori and delete that file.',
  },
  launchChecks: {
    useBrowser: 'Until then, `bori start` serves the UI to a browser.',
    display: 'A window can open.',
    getDisplay: 'Start Bori from a desktop session (X11 or XWayland), or use `bori start --no-window`.',
  },
  launchCommands: {
    start: 'run the pet in the foreground',
    noWindow: 'serve the UI to a browser, and print its address',
    fetchRuntime: 'fetch NW.js 0.87 from the npm registry (Linux x64)',
    quit: 'stop the running pet',
    uninstall: 'quit, and remove the hooks and the login item, before you delete Bori',
    notRunning: 'Bori is not running.',
  },
  quit: {
    forcing: 'Bori (process {pid}) is not responding, so it is being stopped by force.',
    stopped: 'Bori has stopped.',
    unidentified:
      'A process still holds {path}, and Bori cannot tell which. End the `bori` process that has that file open.',
  },
  runShell: {
    neverStarted: 'NW.js did not start within {seconds} seconds. Start Bori again, or use `bori start --no-window`.',
    crashed: 'NW.js stopped ({cause}). Start Bori again, or use `bori start --no-window`.',
  },
  runtime: {
    invalidOverride: 'BORI_NW names {path}, which does not exist.',
    missing:
      'NW.js has not been downloaded. `npm rebuild nw` gets it (with -g after a global install); on Linux x64, so does `bori start --fetch-runtime`.',
    noDisplay: 'There is no display (DISPLAY is not set).',
    linuxOnly: 'The registry has NW.js only for Linux x64. Get it with `npm rebuild nw`, or set BORI_NW.',
    failed: 'NW.js could not be fetched ({cause}). Check the network and try again.',
    checksum: 'its checksum is wrong',
  },
  services: {
    unknown: 'The running Bori does not know “{name}”. Quit it and start it again.',
    pagesOnly: 'Only Bori’s own window can do that.',
    invalid: 'Bori cannot take that: {cause}.',
  },
  start: {
    raised: 'Bori is already running. If it has no window, it has printed a new address where it was started.',
    waiting: 'Bori starts when the `bori` commands that are running now have ended.',
    fetching: 'Fetching NW.js, once…',
    browser: '{cause} Bori runs in your browser instead. This address works once:',
  },
  temporaryHost: {
    exited: 'Bori stopped while it was starting ({cause}). Try again, and reinstall Bori if it keeps happening.',
  },
  terminalForm: {
    declined: 'Declined.',
    noTerminal: 'Cancelled: there is no terminal to ask on.',
    start: 'Fill in this form? [y/N]',
    accept: 'Accept? [y/N]',
    open: 'Open this address yourself if you trust {host}. Continue? [y/N]',
    send: 'Send this to {server}? [y/N, e to edit]',
    select: 'Number',
    multiselect: 'Numbers',
    clear: '- for none',
  },
  terminalPrompt: {
    title: 'Claude asks for permission: {tool}',
    blockedPath: 'Path: {path}',
    warning: 'Warning: {message}',
    allow: 'Allow? [y/N]',
    allowInFull: 'Allow? Type “yes” in full [yes/N]',
    denied: 'Denied: there is no terminal to ask on.',
    chooseOne: 'A number, or your own answer:',
    chooseMany: 'Numbers, or your own answer:',
    onlyOne: 'Choose only one.',
    tooLong: 'Use at most {limit, number} characters.',
  },
  terminate: {
    stillRunning:
      'Bori (process {pid}) could not be stopped. End it as the user who started it, or restart the computer.',
  },
  uninstall: {
    done: 'Bori no longer starts at login. Your conversations, notes and settings stay in {home}.',
    app: 'You can delete the app now.',
    npm: 'Remove the program with `npm uninstall -g bori-pet`.',
  },
}
