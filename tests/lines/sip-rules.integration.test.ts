import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { createAudioPacket } from './audio.ts'
import { callScriptedPeer, getHeader, type ScriptedPeer, startAnsweredCall } from './scripted-peer.ts'

const hashMd5 = (...parts: string[]) => createHash('md5').update(parts.join(':')).digest('hex')
const getSentRequests = ({ received }: ScriptedPeer, method: string) => [
  ...new Set(received.filter((message) => message.startsWith(`${method} `))),
]
const buildProxyChallenge = (realm: string, extraParameters = '') =>
  `Proxy-Authenticate: Digest realm="${realm}", nonce="n", qop="auth"${extraParameters}`
const buildRegistrarChallenge = (nonce: string, extraParameters = '') =>
  `WWW-Authenticate: Digest realm="r", nonce="${nonce}", qop="auth"${extraParameters}`

/** Challenges the latest `method` request, and returns the retried request. */
async function sendChallenge(peer: ScriptedPeer, header: string, method = 'INVITE') {
  const before = getSentRequests(peer, method)
  peer.send(peer.buildResponse(before.at(-1)!, header.startsWith('WWW') ? '401 Sign In' : '407 Sign In', [header]))
  await expect.poll(() => getSentRequests(peer, method).length, { interval: 5 }).toBe(before.length + 1)
  return getSentRequests(peer, method).at(-1)!
}

/** Returns the credentials of `request` whose digests are valid. */
function listValidCredentials(request: string) {
  const [method, uri] = request.split(' ') as [string, string]
  return [...request.matchAll(/^(.*Authorization): (.*)/gm)].flatMap(([, header, value]) => {
    const getParameter = (name: string) => new RegExp(`\\b${name}="?([^",]*)`).exec(value!)![1]!
    const digest = hashMd5(
      hashMd5('bori', getParameter('realm'), 'secret'),
      getParameter('nonce'),
      getParameter('nc'),
      getParameter('cnonce'),
      'auth',
      hashMd5(method, uri),
    )
    return getParameter('response') === digest
      ? [`${header} ${getParameter('realm')} ${getParameter('nonce')} ${Number(getParameter('nc'))}`]
      : []
  })
}

test('authenticates to two proxies and the server, renews a stale nonce, and repeats the credentials in the ACK', async () => {
  const peer = await callScriptedPeer('udp')
  for (const header of [buildProxyChallenge('a'), buildProxyChallenge('b'), buildRegistrarChallenge('old')])
    await sendChallenge(peer, header)
  const invite = await sendChallenge(peer, buildRegistrarChallenge('new', ', stale=true'))
  expect(listValidCredentials(invite)).toEqual([
    'Proxy-Authorization a n 4',
    'Proxy-Authorization b n 3',
    'Authorization r new 1',
  ])
  peer.send(peer.buildInviteResponse('200 OK', [], peer.sdp))
  await peer.waitForMessage('ACK sip:peer@')
  expect(
    getSentRequests(peer, 'ACK')
      .at(-1)!
      .match(/.*Authorization.*/g),
  ).toEqual(invite.match(/.*Authorization.*/g))
})

test('a rejected password is not retried, and the number of challenges is limited', async () => {
  const rejectedFault = { reason: 'fault', detail: expect.stringContaining('refused this account') }
  const [wrong, endless] = [await callScriptedPeer('udp'), await callScriptedPeer('udp')]
  await sendChallenge(wrong, buildRegistrarChallenge('1'))
  wrong.send(wrong.buildInviteResponse('401 Sign In', [buildRegistrarChallenge('2')]))
  expect(await wrong.call.ended).toEqual(rejectedFault)
  for (const nonce of '12345') await sendChallenge(endless, buildRegistrarChallenge(nonce, ', stale=true'))
  endless.send(endless.buildInviteResponse('401 Sign In', [buildRegistrarChallenge('6', ', stale=true')]))
  expect(await endless.call.ended).toEqual(rejectedFault)
})

test('a BYE that is challenged is sent again', async () => {
  const peer = await startAnsweredCall('udp')
  peer.deferredMethods.add('BYE')
  void peer.call.hangUp()
  await peer.waitForMessage('BYE ')
  const bye = await sendChallenge(peer, buildProxyChallenge('a'), 'BYE')
  expect(listValidCredentials(bye)).toEqual(['Proxy-Authorization a n 1'])
  peer.send(peer.buildResponse(bye, '200 OK'))
})

test('a challenge received after the hang-up causes no further INVITE', async () => {
  const peer = await callScriptedPeer('udp')
  const hangingUp = peer.call.hangUp()
  peer.send(peer.buildInviteResponse('407 Sign In', [buildProxyChallenge('a')]))
  await Promise.all([hangingUp, peer.waitForMessage('ACK ')])
  expect(getSentRequests(peer, 'INVITE')).toHaveLength(1)
})

test.each([
  ['qop="auth-int, auth"', /qop=auth, nc=/],
  ['qop=auth', /qop=auth, nc=/],
  ['algorithm="SHA-256"', /response="\w{64}"/],
  ['algorithm=sha-512-256', /response="\w{64}"/],
  ['domain="", stale=FALSE, opaque=""', /opaque=""/],
  ['\r\n opaque="x, \\"y\\""', /opaque="x, \\"y\\""/],
  ['qop="auth-int"\r\nWWW-Authenticate: Digest realm=a, nonce=c', /nonce="c"/],
  ['algorithm=MD5-sess\r\nWWW-Authenticate: Digest realm="a", nonce="c"', /nonce="c"/],
  ['algorithm=MD5\r\nWWW-Authenticate: Bearer realm="a"', /response="\w{32}"/],
  ['algorithm=SHA-256\r\nWWW-Authenticate: Digest realm="a", nonce="b", algorithm=MD5', /response="\w{64}"/],
])('answers a challenge with %j', async (extraParameters, expected) => {
  const peer = await callScriptedPeer('udp')
  const invite = await sendChallenge(peer, `WWW-Authenticate: Digest realm="a", nonce="b", ${extraParameters}`)
  expect(getHeader(invite, 'Authorization')).toMatch(expected)
  peer.send(peer.buildInviteResponse('486 Busy Here'))
})

test.each([
  ['홍 길동 <sip:#080@127.0.0.1;x=YQ==>;', 'sip:#080@127.0.0.1;x=YQ=='],
  ['"a <b>, c" <sip:@Gateway_1>;received=sip:127.0.0.1:5', 'sip:@Gateway_1'],
  ['sip:a@127.0.0.1;expires=5', 'sip:a@127.0.0.1'],
])('the Contact %s and nonstandard routes are used verbatim', async (contact, target) => {
  const peer = await callScriptedPeer('udp')
  const routes = ['<sip:127.0.0.1;lr;vsf=AAAA==>', '"x,y" <sip:a,b@edge_1;lr;ftag=>', '<sip:127.0.0.1;lr=on>']
  const headers = [`Record-Route: ${routes[0]} ,\r\n ${routes[1]}`, `record-route:${routes[2]}`]
  peer.send(peer.buildInviteResponse('200 OK', headers, peer.sdp).replace(/^Contact:.*/m, `m: ${contact}`))
  await peer.waitForMessage(`ACK ${target} SIP/2.0`)
  await peer.call.hangUp()
  await peer.waitForMessage(`BYE ${target} SIP/2.0`)
  expect(getSentRequests(peer, 'BYE')[0]!.match(/(?<=^Route: ).*/gm)).toEqual(routes.reverse())
})

test.each(['486', '486 Busy [Q.850 "17"] 100%'])('the status line %s is parsed', async (status) => {
  const peer = await callScriptedPeer('udp')
  peer.send(peer.buildInviteResponse(status))
  expect(await peer.call.ended).toEqual({ reason: 'busy' })
})

test('an answer has a line for each offered stream, and a refresh does not change its version', async () => {
  const peer = await startAnsweredCall('udp')
  const getSdpAnswer = async (offer: string) => {
    const request = peer.buildRequest('INVITE', offer)
    const isAnswer = (message: string) => message.includes(getHeader(request, 'Via')) && message.includes('v=0')
    peer.send(request)
    await expect.poll(() => peer.received.some(isAnswer), { interval: 5 }).toBe(true)
    peer.send(peer.buildRequest('ACK'))
    return peer.received.find(isAnswer)!.split('\r\n\r\n')[1]!
  }
  const offer = `${peer.sdp.replace('m=', 'm=image 0 udptl t38\r\nm=')}m=video 9 RTP/AVP 96 97\r\n`
  const answer = await getSdpAnswer(offer)
  expect(answer.match(/^m=.*/gm)).toEqual([
    'm=image 0 udptl t38',
    expect.stringMatching(/^m=audio [1-9]/),
    'm=video 0 RTP/AVP 96 97',
  ])
  expect(answer).toMatch(/^o=- \d+ 2 /m)
  expect(await getSdpAnswer(offer)).toBe(answer)
})

test('audio that arrives before the SDP answer is delivered', async () => {
  const peer = await callScriptedPeer('udp')
  peer.sendAudio(createAudioPacket(1))
  await expect.poll(() => peer.recorder.chunks).toHaveLength(1)
  peer.send(peer.buildInviteResponse('486 Busy Here'))
})
