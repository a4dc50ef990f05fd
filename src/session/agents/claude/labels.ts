export const MAX_USER_PROMPT_LENGTH = 500

/** Whether `toolName` waits for the user in every permission mode. */
export function isInteractiveTool(toolName: string): boolean {
  return toolName === 'AskUserQuestion' || toolName === 'ExitPlanMode'
}

/** Whether `entrypoint` is non-interactive. Editors and the desktop app are interactive. */
export function isHeadless(entrypoint: string | undefined): boolean {
  return /^(?:sdk|mcp|claude-code-github)/.test(entrypoint ?? '')
}
