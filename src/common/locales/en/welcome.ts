export const welcomeCatalog = {
  feature: {
    hello: 'Hi, I’m Bori!',
    notInstalled: 'I think with Claude Code, and I can’t find it on this computer. Install it, and I’ll look again.',
    install: 'Get Claude Code',
    checkAgain: 'Look again',
    signedOut: 'I found Claude Code, but it isn’t signed in yet.',
    signIn: 'Sign in',
    connectPrompt:
      'I found {agents}. Shall I watch your terminal sessions too, and bring their permission requests here?',
    watch: 'Watch sessions',
    later: 'Not now',
    reloadHint:
      'In Claude Code sessions that are already open, type /reload-plugins once so that I can hear from them.',
    gotIt: 'Got it',
    ready: 'Click me to chat, drag me anywhere, and right-click for more.',
  },
}
