import { joinSession } from '@github/copilot-sdk/extension'

// With `no-result`, the terminal's dialog opens as usual and either side can answer.
const session = await joinSession({ onPermissionRequest: () => ({ kind: 'no-result' }) })

const bridge = createBoriBridge(BORI_DATA_DIRECTORY, {
  answerRequest({ id }, { choice, reason }) {
    const result = choice === 'allow' ? { kind: 'approve-once' } : { kind: 'reject', feedback: reason }
    return session.rpc.permissions.handlePendingPermissionRequest({ requestId: id, result })
  },
  deliverMessage: (_sessionId, prompt) => session.send({ prompt }),
})
bridge.addSession(session.sessionId)

session.on(({ type, data, agentId }) => {
  if (type === 'permission.requested' && !data.resolvedByHook) {
    const payload = { request: data.permissionRequest, fromSubagent: Boolean(agentId) }
    bridge.addRequest({ id: data.requestId, sessionId: session.sessionId, payload })
  } else if (type === 'permission.completed') bridge.removeRequest(data.requestId)
})
