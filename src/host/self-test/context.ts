import type { AudioResult, SelfTestOutcome } from '../../protocol/self-test.ts'
import type { HostCore } from '../core/core.ts'
import type { Backdrop } from './backdrop.ts'
import type { TerminalUser } from './terminal-user.ts'

export interface CheckContext {
  core: HostCore
  backdrop: Backdrop
  /** Undefined if the command has no terminal. */
  user?: TerminalUser
  /** The user's own hotkeys. Undefined while their running pet holds them. */
  hotkeys?: string[]
  playSound(wav: Buffer): Promise<AudioResult>
  measureMicrophone(): Promise<AudioResult>
}

export type SelfTestCheck = (context: CheckContext) => Promise<SelfTestOutcome>
