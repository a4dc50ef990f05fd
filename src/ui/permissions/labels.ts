import {
  FilePen,
  FilePlus,
  FileX,
  type IconNode,
  ListChecks,
  MessageCircleQuestionMark,
  Plug,
  ShieldQuestionMark,
  SquareTerminal,
  Wrench,
} from 'lucide'
import { formMessages } from '../../common/form-messages.ts'
import { formatMcpToolName, formatToolName } from '../../common/tool-labels.ts'
import { escapeInvisibleCharacters } from '../../common/visible-text.ts'
import type { FileDiff } from '../../protocol/diff.ts'
import type { InboxItem, PermissionPrompt } from '../../protocol/permissions.ts'
import { messages } from './messages.ts'

export const KIND_ICONS: Record<InboxItem['kind'], IconNode> = {
  command: SquareTerminal,
  diff: FilePen,
  mcp: Plug,
  questions: MessageCircleQuestionMark,
  plan: ListChecks,
  other: Wrench,
  form: Plug,
  consent: ShieldQuestionMark,
}
const OPERATION_ICONS = { create: FilePlus, overwrite: FilePen, edit: FilePen, delete: FileX }

function getDiffHeading([file, ...otherFiles]: FileDiff[]): { icon: IconNode; title: string } {
  if (!file || otherFiles.length > 0) return { icon: FilePen, title: messages.editMany() }
  return { icon: OPERATION_ICONS[file.operation], title: messages[file.operation]() }
}

export function getHeading(prompt: PermissionPrompt): { icon: IconNode; title: string } {
  if (prompt.kind === 'consent') return { icon: KIND_ICONS.consent, title: prompt.title }
  if (prompt.kind === 'form')
    return {
      icon: KIND_ICONS.form,
      title: formMessages.title({ server: escapeInvisibleCharacters(prompt.serverName) }),
    }
  const { preview, toolName, origin } = prompt
  if (preview.kind === 'diff') return getDiffHeading(preview.files)
  const icon = KIND_ICONS[preview.kind]
  if (preview.kind !== 'mcp' && preview.kind !== 'other')
    return { icon, title: messages[preview.kind]({ agent: origin.agentName ?? 'Claude' }) }
  const tool = preview.kind === 'mcp' ? formatMcpToolName(preview.server, preview.tool) : formatToolName(toolName)
  return { icon, title: messages.tool({ tool: escapeInvisibleCharacters(tool) }) }
}

/** `confirmLabel` is undefined for a prompt that can only be declined. */
export function getButtonLabels(prompt: PermissionPrompt): { confirmLabel?: string; cancelLabel: string } {
  if (prompt.kind === 'consent') return prompt
  if (prompt.kind === 'tool')
    return {
      confirmLabel: prompt.preview.kind === 'questions' ? messages.answer() : messages.allow(),
      cancelLabel: messages.deny(),
    }
  const { body } = prompt
  if (body.kind === 'unsupported') return { cancelLabel: messages.decline() }
  if (body.kind === 'url') return { confirmLabel: messages.openUrl(), cancelLabel: messages.decline() }
  return {
    confirmLabel: body.fields.length > 0 ? messages.submit() : messages.accept(),
    cancelLabel: messages.decline(),
  }
}
