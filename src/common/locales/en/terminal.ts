export const terminalCatalog = {
  bar: {
    windowTitle: 'Bori terminal',
    title: 'Claude Code terminal',
    inputLabel: 'Terminal input. F6 moves to the buttons.',
    starting: 'Starting Claude Code…',
    waitingForReply: 'The terminal opens when the reply is finished.',
    stop: 'Stop the reply',
    signIn: 'signs in',
    servers: 'manages servers',
    backToChat: 'Back to chat',
    screenReaderMode: 'Screen reader mode',
    failed: 'Claude Code ended with code {code}. The chat has the conversation back.',
    conversationChanged: 'The conversation has moved on from this terminal.',
  },
  checks: {
    ready: '“Open in terminal” is ready.',
  },
  handoff: {
    continued: 'Continued in the terminal',
    inUse: 'Another conversation is open in the terminal. Close that terminal first.',
  },
  load: {
    loadFailed: 'The terminal needs node-pty, which did not load ({cause}).',
    install:
      'Install Bori again; on a system that it has no binary for, install python3, make and g++ first. Until then, run `claude` in your own terminal.',
  },
}
