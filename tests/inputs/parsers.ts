import { createTermPattern, extractSnippet, parseSearchTerms } from '../../src/common/search-terms.ts'
import { escapeInvisibleCharacters } from '../../src/common/visible-text.ts'
import { createPresetDraft, parseConnectorDraft } from '../../src/host/features/connectors/draft.ts'
import { parseDateOption } from '../../src/host/features/history/history-command.ts'
import { getSheetPath, parseManifest } from '../../src/host/features/pet/manifest.ts'
import { parseRequest } from '../../src/host/features/schedule/request.ts'
import { applyDraft, listTags, toFileName } from '../../src/host/features/vault/note.ts'
import { parsePrompt } from '../../src/phone/agent/parse-prompt.ts'
import { parseAd } from '../../src/phone/inbox/parse-ad.ts'
import { scanInbox } from '../../src/phone/inbox/scan.ts'
import { decodeAttributedBody } from '../../src/phone/inbox/typedstream.ts'
import { parseOwnNumber, parseSenderCode, parseTollFreeNumber } from '../../src/phone/numbers.ts'
import { parseSdp } from '../../src/phone/sip/sdp.ts'
import { buildMatchExpression, toIndexedText } from '../../src/platform/index-tokenizer.ts'
import { isUsableHotkey } from '../../src/protocol/hotkey.ts'
import { formatReplyPreview } from '../../src/session/agents/shared/labels.ts'
import { truncateJsonStrings } from '../../src/session/agents/shared/truncate-json.ts'
import { parseStreamLine } from '../../src/session/chat/stream.ts'
import { normalizeForSpeech } from '../../src/voice/text/normalize-for-speech.ts'
import { SentenceStream } from '../../src/voice/text/sentence-stream.ts'
import { splitSentences } from '../../src/voice/text/sentences.ts'

export interface FuzzTarget {
  parse(text: string): unknown
  /** Valid inputs, which the fuzzer mutates. */
  samples: string[]
  /** The maximum input length in characters, or a large value if there is no limit. */
  maxLength: number
}

const time = { now: Date.UTC(2026, 2, 14, 3), zone: 'Asia/Seoul' }
const ads = ['[Web발신]\n(광고)[보리상회] 세일 https://example.com/a\n무료수신거부 080-123-4567 인증코드 1234']
const draft = { title: 'Note', body: 'More', tags: ['a'], sources: [], mode: 'append' as const }
const reply =
  '# Hi\n\n**Run** `npm test`, see [this](https://example.com). 1,234.5원이에요!\n```js\nx\n```\n| a | b |\n'

export const fuzzTargets: Record<string, FuzzTarget> = {
  'a job as a sentence': {
    parse: (text) => parseRequest({ text }, time),
    samples: [
      'remind me in 20 minutes to drink',
      'every weekday at 9:30 pm, sum up',
      '다음 주 월요일 3시 반에 알려 줘',
    ],
    maxLength: 4000,
  },
  'a job’s time': {
    parse: (when) => parseRequest({ text: 'x', when }, time),
    samples: [
      '*/5 9-17 1,L * 1#2',
      '2026-12-31T23:59:59+09:00',
      '2027년 2월 28일 밤 12시',
      'every 1.5 hours',
      'march 3rd',
    ],
    maxLength: 200,
  },
  'a connector': {
    parse: (target) => parseConnectorDraft({ name: 'name', target, secrets: [] }),
    samples: [
      'A=1 npx -y "a b" ~/c',
      'https://example.com/sse?a=1',
      '{"mcpServers":{"a":{"command":"x","args":["y"]}}}',
    ],
    maxLength: 16_384,
  },
  'a pasted token': {
    parse: (token) => createPresetDraft('zapier', token),
    samples: ['https://example.com/connect?token=abc%3D%3D', 'Bearer abc'],
    maxLength: 16_384,
  },
  'a note': {
    parse: (note) => [listTags(note), applyDraft(note, draft)],
    samples: [
      '---\ntitle: &a x\ntags: [*a, b]\nsources:\n  - c\n---\n\nBody\n',
      '---\r\n? a\r\n: !!set {b}\r\n---\r\n',
    ],
    maxLength: 200_000,
  },
  'a note’s title': { parse: toFileName, samples: ['C# 정리: a/b.md'], maxLength: 1000 },
  'a typed date': {
    parse: (day) => parseDateOption('--from', day),
    samples: ['2026. 3. 14.', '20260314'],
    maxLength: 100_000,
  },
  'a search': {
    parse: (query) => [
      buildMatchExpression(parseSearchTerms(query)),
      extractSnippet(reply, createTermPattern(parseSearchTerms(query))),
    ],
    samples: ['결제 "error" a* (b) NEAR'],
    maxLength: 500,
  },
  'a message to index': { parse: (text) => toIndexedText([text]), samples: [reply], maxLength: 1_000_000 },
  'a pack’s manifest': {
    parse: (json) => getSheetPath(parseManifest(Buffer.from(json))),
    samples: ['{"id":"a","spritesheetPath":"b/c.png","animations":{"idle":{"frames":[0,1],"fps":8}}}'],
    maxLength: 1_000_000,
  },
  'an ad': { parse: (text) => parseAd(text, '15880000'), samples: ads, maxLength: 100_000 },
  'pasted messages': {
    parse: (text) => scanInbox({ text }, time.now),
    samples: [ads.join('').repeat(2)],
    maxLength: 300_000,
  },
  'an archived message': {
    parse: (text) => decodeAttributedBody(Buffer.from(text, 'latin1')),
    samples: ['\x04\x0b\x84\x01+\x02hi\x86', '\x84\x01+\x81\x02\x00hi\x86', '\x84\x01+\x82\x02\x00\x00\x00hi\x86'],
    maxLength: 1_000_000,
  },
  'the user’s number': { parse: parseOwnNumber, samples: ['+82 10-1234-5678', '010.1234.5678'], maxLength: 100 },
  'a number to call': {
    parse: (input) => parseTollFreeNumber(input),
    samples: ['080-123-4567', '+82 80 1234 5678'],
    maxLength: 100,
  },
  'a sender’s code': { parse: parseSenderCode, samples: ['12-34'], maxLength: 100 },
  'a phone prompt': {
    parse: (speech) => parsePrompt(speech, { caller: { myNumber: '01012345678' } }),
    samples: [
      '공일공 일이삼사 오육칠팔 번이 맞으면 1번, 아니면 우물 정자를 눌러 주세요.',
      'To opt out, press one, then pound.',
    ],
    maxLength: 3000,
  },
  'a session description': {
    parse: parseSdp,
    samples: [
      'v=0\r\nc=IN IP4 127.0.0.1\r\nm=audio 4000 RTP/SAVP 0 101\r\na=rtpmap:101 telephone-event/8000\r\na=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:YQ==\r\na=sendonly\r\n',
    ],
    maxLength: 65_535,
  },
  'a line of Claude’s stream': {
    parse: parseStreamLine,
    samples: ['{"type":"assistant","message":{"id":"a","content":[{"type":"text","text":"b"}]}}', '{"type":"result"}'],
    maxLength: 1_000_000,
  },
  'a long transcript line': {
    parse: (line) => truncateJsonStrings([Buffer.from(line)], 8),
    samples: ['{"a":"\\u00e9 가나다라마 \\" \\\\","b":[1]}'],
    maxLength: 1_000_000,
  },
  'a reply on one line': { parse: formatReplyPreview, samples: [reply], maxLength: 1_000_000 },
  'a reply to read aloud': { parse: (text) => new SentenceStream().push(text), samples: [reply], maxLength: 100_000 },
  'a text to say': {
    parse: (text) => splitSentences(text).map((sentence) => normalizeForSpeech(sentence, 'ko')),
    samples: [reply],
    maxLength: 5000,
  },
  'a tool’s input': { parse: escapeInvisibleCharacters, samples: ['rm\u202e -rf\u200b'], maxLength: 200_000 },
  'a hotkey': { parse: isUsableHotkey, samples: ['Ctrl+Alt+V'], maxLength: 100_000 },
}
