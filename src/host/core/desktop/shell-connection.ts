import type { ShellCommand, ShellEvent } from '../../../protocol/shell.ts'

/** The host's connection to the NW.js shell. Absent when the UI runs in a browser. */
export interface ShellConnection {
  send(command: ShellCommand): void
  on(listener: (event: ShellEvent) => void): Disposable
}
