/** The longest message that can be sent to a session, in UTF-16 code units. */
export const MAX_SESSION_MESSAGE_LENGTH = 100_000

/** Why a session cannot receive a message now. */
export type MessageBlocker =
  /** The agent, or this kind of session, has no way to receive one. */
  | 'unsupported'
  /** The session's process has exited. */
  | 'notRunning'
  /** Bori's integration is not installed for the session. */
  | 'notConnected'
  /** The session has not loaded the integration. `SessionSnapshot.reloadCommand` loads it. */
  | 'needsReload'
  /** The agent's version predates the mechanism that delivers messages. */
  | 'outdatedAgent'
  /** The user interrupted the turn, and the agent accepts only terminal input until the next prompt. */
  | 'interrupted'
  /** The integration is installed but does not answer, for example because a policy blocks it. */
  | 'unreachable'
  /** The tunnel to the session's host is down. */
  | 'offline'

/** `slashCommand`: the text starts with `/`. `rejected`: the agent or one of the user's hooks refused the text. */
export type DeliveryFailure = MessageBlocker | 'slashCommand' | 'rejected'

export type DeliveryResult =
  /** The session started a turn with the message. */
  | { status: 'delivered' }
  /** The session has the message, and reads it after its current turn or dialog. */
  | { status: 'queued' }
  /** The message was sent, but no acknowledgement arrived. Sending it again may duplicate it. */
  | { status: 'unconfirmed' }
  /** The session did not receive the message. `detail` is the agent's own, untrusted explanation. */
  | { status: 'failed'; reason: DeliveryFailure; detail?: string }
