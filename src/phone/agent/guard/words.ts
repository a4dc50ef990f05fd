// The words that the guard requires before it accepts a label. A pattern here can only cause a label to be rejected:
// none selects a key or reports a success.
import { combinePatterns } from '../rules/patterns.ts'

export const AD_NOUN =
  /광고|마케팅|홍보|스팸|프로모션|판촉|선거|\b(ads?\b|advertis|marketing|promo|campaign|political|solicit|spam)/
export const ADVERTISING = combinePatterns(
  AD_NOUN,
  /이벤트|행사|혜택|할인|특가|세일|쿠폰|소식|전단|신(상|메뉴|제품|간|차)|상품|정보(문자|메시지)|분양|매물|영업|권유|모집|후보|캠프|의정|뉴스레터|캠페인|(후원|대출|가입)(안내|요청|문자)/,
  /\b(offer|deal|sales?\b|specials|coupon|discount|flyer|newsletter|fundrais|donation)/,
)
/** Matches the messages and services that a user needs, which no mention of ads beside them makes safe to stop. */
export const ESSENTIAL_OBJECT = combinePatterns(
  /(배송|택배|주문|결제|납부|청구|요금|입출금|거래|승인|보안|경고|재난|예약|진료|출결|성적|필수)(내역|확인|관련)?(알림|안내|정보|통지|문자|메시지|수신|해지)(?!.{0,2}광고)|(회원|멤버십)[을를]?탈퇴|(계약|멤버십|서비스|카드)[을를도]?(함께)?해지/,
  /\b(order|delivery|shipping|billing|payment|fraud|security|account|appointment|prescription|emergency|school) (\w+ )?(alert|notif|notice|reminder|update|text|messag)|\b(close|cancel|delete) (your|the) (\w+ )?(account|membership|card|plan)/,
)
export const NOTICE_NOUN = /알림|안내|통지|고지|\b(alert|notif|notice|reminder|update)/
export const MESSAGE_NOUN = /수신|문자|메시지|\b(text|messag|list)/

export const STOP_VERB = combinePatterns(
  /거부|차단|거절|사양|중단|중지|정지|그만|고마(?![워웠])|제외|삭제|제거|지[우워웠]|[빼뺄뺐]|빠[지질져졌]|멈[추춰췄]|끊[으어고었기]|[끄꺼껐]|막[으아았기]|끝내|없애|작별|옵트아웃|거두|싫|불편|귀찮|부담|지겨/,
  /\b(stop|opt(ed|ing)? (\w+ )?out|unsubscrib|remov|delet|block|cancel|declin|revok|withdr[ae]w|exclu|suppress|discontinu|disabl|deactivat)/,
  /\b(quit|end|leave|left|drop|lose|(?<!(percent|dollars|half|%|\d) )off\b|out of|silence|mute|rid of|cease|halt|eras|refus|reject|scrub|terminat)/,
)
export const STOP = combinePatterns(
  STOP_VERB,
  /않|아니하|말[아라기]|안[받오와보가갑]|원치|필요.?없|조용|충분|[미비]동의|미수신|해지|탈퇴|철회|(수신|동의|구독|광고|문자|알림).{0,4}(취소|해제|종료)/,
  /\b(no (longer|more|further|contact)|not\b|never|enough|tired|sick|alone|goodbye|done with|unwanted)/,
)
export const MESSAGES = combinePatterns(
  ADVERTISING,
  MESSAGE_NOUN,
  /연락|구독|알림|발송|보내|받|\b(receiv|subscribed|hear|contact|call|get)/,
)

export const KOREAN_HEAD_NOUN =
  /수신|문자|메시지|알림|안내|연락|정보|발송|목록|명단|구독|동의|받|거부|차단|거절|중단|중지|정지|해지|탈퇴|삭제|제외|철회|취소|그만|요청|처리|접수|등록|신청|완료|확인|조회/
/** Matches the end of a text that does not narrow the noun after it: an adverbial, the user, or a kind of business. */
export const KOREAN_GENERIC_MODIFIER = combinePatterns(
  /(^|[,\d로고면게히께도의와과신던한된런든에며]|\d[시분일]|[님호로서시하더께리가오내받에제]는|[에께어해아라]서|하여|[위대의통]해|따라|[으보하]니|만큼|처럼|없이|부터|^[이본네예]|[잘더다])$/,
  /(\}|님|본인|번호?|휴대폰|핸드폰|(휴대|[신이본])전화|업체|내용|사항|요청)(분|께서)?[을를이가은는]?$/,
  /(저희|계속|전체|전부|모두|해당|이상|이제|인자|향후|이후|이미|벌써|기존|현재|지금|방금|오늘|바로|즉시|우선|먼저|일단|일괄|무료|새로|신규|최종|그냥|그럼|정말|정상|영구|아예|영영|일절|당장|이젠|다시는?|자동|직접|공팔공|sms|에스)$/,
  /(매장|[가회]사|마트|몰|쇼핑|백화점|스토어|학원|치과|의원|식당|[서지]점|센터|클럽|샵)$/,
)
export const ENGLISH_GENERIC_WORDS =
  `a again all altogether an and announcements another any at automated be been being both by call calling
  cell change choice communications contact contacted contacting daily database do else entirely every everything for from further future
  get getting have hear hearing in internal it last line list mailing me message messages messaging mobile monthly more my new no now info information record details
  number of on or our out permanently phone preference preferences program receive receiving recurring request selection send
  sender sending sms status subscriber subscription such telephone text texted texting texts that the them these this those to
  unwanted us we weekly with you your yours yourself`.split(/\s+/)
/** Matches the word before a message noun, the object of a stop verb, and the subject of a passive verb. */
export const ENGLISH_OBJECT = new RegExp(
  combinePatterns(
    /\w+(?= (?:texts?|messages|alerts|notifications|notices|reminders|updates|list|subscription)\b)/,
    /(?<=\b(?:out of|(?:unsubscribed?|removed) from|stop(?: receiving| getting)?|cancel|block|delete|remove|decline|turn off) (?:(?:your|our|the|this|these|all|an?|\w+ly) )*)(?!alerts|notifications|updates|\w+ing (?:you|me))\w+/,
    /(?<=\b(?:texts|messages) (?:about|regarding) (?:your |our )?)\w+|(?<=\b(?:of|from|stop|cancel) your (?:\w+ ){1,3})\w+$/,
    /(?<=\b(?:your|the) (?:\w+ )?)\w+(?= (?:has|have|is|are|was)\b)/,
  ),
  'g',
)

/** Matches the part of a sentence that names what a key declines or leaves unchanged. */
export const EXCLUDED_PART = combinePatterns(
  /^.*(없이|않고|않으니|말고|대신|아닌|아니라|(거절|사양|포기|유지)하(고|되|면서)|유지되[고며]|건너뛰고|그대로(두고|[이하]고)|받(고(?!싶)|되|으면서)|제외한)/,
  /\b(without|instead of|rather than|(but|and|while) (still )?keep|except|at no|free of)[^,]*|\b(skip|decline|pass on|keep|no thanks)\b.*?( and| but|,)/,
)
export const REVERSAL = combinePatterns(
  /(거부|차단)(등록|신청|설정|요청|처리|상태|목록에서|명단에서)?[을를이가은는]?(번호[를가])?(정상적으로)?(해[제재지]|철회|취소|삭제|제외|중[지단]|종료|만료|초기화|변경|[풀푸끄]|없던|대신|그만|아닌|하지(않|말)|원(하지|치)않|안하)/,
  new RegExp(
    `(${STOP_VERB.source})(없이|하?(고싶)?지않(?!도록))|\\bnot (want |wish |like )?(to )?(be )?(${STOP_VERB.source})`,
  ),
  /\b(cancel|undo|remove|reverse|withdraw|lift|end)\w* (your|the|this|an?) (\w+ )?(opt out|block|unsubscri|do not)/,
  /\b(opt out|block)( request)? (has been|was|is) (removed|cancel|revers|lifted|withdrawn)|\b(remove.* from|off( of)?) (our|the) do not \w+ list/,
  /되돌|원래대로|복[구원]|\b(unblock|resubscribe|back on\b|stop being opted|(?<!(cancel|withdraw|revoke) your )opt(ed)? (back )?in\b)/,
)
export const OPT_IN = combinePatterns(
  /(계속|다시(?!는))(받|수신|보내)(?!지않|고싶지|하지|거부)|수신[을를]?(계속|유지|재개|허용)|(?<!현)재수신|놓치(지|고싶지)|수신에?동의(?!.{0,6}(철회|취소|해[제지]|않|거[부두]|[미비]동의|관리|설정|변경))/,
  /(?<!not |not want to |not wish to )\b(keep|continue|start|resume) ((to )?(receiv|get)|(my|your|the) )|\b(stay|still|remain) (subscribed|on (our|the) list)|\b(want to miss|never miss|reconsider)\b|\badded to (our|the) (?!(internal )?(do not|opt out|no contact|suppress|block))/,
)
/** Matches the receipt of messages, which is an opt-in unless the text also has a word for stopping. */
export const RECEIPT =
  /받[으아기고는](?![신셨]|전화|연락)|구독(?!.*(끝|관리|설정))|(수신|문자|소식)[을를]?신청|\b((?<!you )(receive|get(?! started))|subscri(be|ption)(?! (set|pref|opt)))\b/
export const COMMITMENT = combinePatterns(
  /유료|가입(?!하신|된|자|력|니다|시|할?때|당시|권유|안내)|구매하|결제[하되됩]|(결제|제공)에동의|부과[되됩]|청구됩|(응모|추첨|체험)(?!.{0,4}(광고|문자))|부가(서비스|기능)|제3자|(협력|파트너)사|제휴사?(?!.{0,2}(광고|문자))|월\d[\d,]*원/,
  /\b(sign(ing)? up|enrol+(ing)?|join|buy|purchase|fee|charged|trial|sweepstakes|prize|raffle)\b(?! (and \w+ )?(text|messag|alert))(?<!(used to|you) sign up)|\$\d|\bshare your/,
)
export const TIME_LIMIT = combinePatterns(
  /(\d+|[한두세석일십])(일|주일?|달|개월|년)(간|동안|만)|([말일월년]|\d시)까지|유효기간|일시(적으로|중|정)|임시|당분간|야간|주말에|[후뒤].{0,6}(자동.{0,2}(해제|풀))|(발송|수신|광고|후).{0,6}재개[되됩]/,
  /\b(for (the next )?(\w+ )?(day|week|month|year|while)s?\b|through the end|temporar|paus(e|ed)\b|snooze|expires?|until (?!you|further)|(?<!to )resumes? )/,
)
export const PROCESSING_DELAY =
  /수있|소요|걸[리립릴]|아[니닌]|반영|보[관존]|\b(may|might|allow|take(?! a break)|kept)\b/
export const OTHER_CHANNEL =
  /메일|우편|푸시|팩스|카톡|방문(영업|판매|권유)|카카오|메신저|(?<!휴대|신|^[본이])전화(광고|수신|마케팅|권유|만|[는가를])|(광고|마케팅|홍보|권유)전화(?!번호)|\b(e ?mails?|calls|postal|push|door to door)\b/
export const TEXT_CHANNEL = /문자|메시지|sms|모든|모두|전체|\b(text|messag|all\b|list|number)/
export const CONTINUED_DELIVERY =
  /(계속|그대로|여전히)(발송|전송|보내|받게|수신[되됩])|적용되지않|\b(still (receive|get|be sent)|will continue|not changed|unchanged)/

export const COMPLETION = combinePatterns(
  /(완료|처리|등록|접수|신청|반영|적용|설정|차단|거부로?|거절|중단|중지|정지|해[지제]|철회|취소|제외|삭제|제거|추가|포함|거부로변경|발송이종료|의사[가를].*확인|수리|전환|확정|전달|저장|기록|승인|조치|등재|마무리|유지|성공)[이가을를]?(정상적으로|모두|잘|다|이미)?(되[었셨어]|되고있|[됐돼했된]|하[였셨신]|해[드두놓]|중[입인이](?<!(처리|등록|접수)중.)|상태|도와드렸|에성공|(?<=완료)입니다|끝?$)/,
  /끝[났냈]|마[쳤치]|이[루뤄]어?졌|잘받았|[빼꺼려워춰넣]어?(드렸|두었)|[뺐껐]|지[웠워]|[올빠][렸졌]|올라[갔가]|멈췄|거부로바[뀌꾸꿨]|대로해드렸|(이미|벌써|기존|명단에|목록에|이력이).*(있|번호|상태)/,
  /(보내|발송[되하]|[가오받뵙]|드리|받으시|연락하|게하)지(않|못)|대상이아|마지막입니다|안(가|갑|갈|보내|보냅|보낼)|(일|문자|광고)[은는이]?없/,
  /(?<!\b(be|being|almost) )\b(removed|unsubscribed|opted|stopped|blocked|cancell?ed|deleted|excluded|withdrawn|revoked|dropped|ended|suppressed|taken|took|processed|received|accepted|approved|granted|honou?red|applied|completed?|confirmed|registered|saved|logged|noted|marked|entered into|updated|submitted|(?<!call (is|was|has been) )recorded|added|(turned|switched|now) off|success(ful)?|done|all set|(went|gone) through)\b/,
  /\b((placed|put|are|is) (\w+ ){0,3}on .*(do not|opt out|no contact|suppression)|already|off (our|the)|no (longer|more|further)|will (not|never|stop)|are out|last (text|message)|from (all )?future|in (effect|place)|is (now )?(active|effective)|got your)\b/,
)
export const PAST_TENSE = /[었았했렸졌]|\b(has|have) (been )?(\w+ )?(\w+ed|left)\b/
/** Matches the completion of a step that precedes an opt-out. */
export const PRELIMINARY_STEP = /(입력|인증|확인|조회|준비|발송)[이가을]?(정상적으로)?완료/
export const NON_COMPLETION = combinePatterns(
  /(완료|처리|등록|접수|신청|반영|저장|거부)[이가]?(되지(않았|못)|되어있지않|하지못|안[되됐]|된(것이|번호가)아)|실패(했|하였)|보류|대기|반려[되됐]|(?<!이)미등록/,
  /(요청|신청)[이은]거[부절]|[셔어나러]야.{0,6}(완료|처리)|(연결|처리|등록|접수)(할|해드릴|하실)수없|검토|심사|습니다만|다른고객|거부[를는]?(받지|접수하지)않/,
  /\b((not|never) (yet )?(been |be )?(\w+ly )?(removed|processed|completed?|saved|unsubscribed|successful)|unable|could not|failed|request (was|is|has been) (denied|declined|rejected|refused)|must|review|pending|^no,? number)/,
)
export const HYPOTHETICAL =
  /[되시려으]면|경우|[었됐되]는지|라는|다고|후에는|완료시|가능|수있|세요$|십시오$|까$|나요$|^(if|to|once|when|until|unless|after)\b|^(\w+ ){1,2}(can|may)\b|\?$/
export const QUESTION = /(까요?|나요|\?)$/

/** Unlike `STOP`, matches only wordings that are about stopping ads without further context. */
export const OPT_OUT_TOPIC = combinePatterns(
  /수신.?(거부|차단|거절|중단|중지|동의.?철회)|(거부|차단)(하실|할|를원|등록|신청|목록|명단|번호|센터|서비스)/,
  /(광고|문자|마케팅|홍보|소식|메시지|연락|수신|발송|명단|목록).{0,12}(거부|차단|중단|중지|해지|그만|않|안받|싫|받으신|제외|삭제|빼|끊[으고]|멈|철회)/,
  /\b(opt(ing)? (\w+ )?out|unsubscrib|remov(e|ed|al)\b|do not (call|contact|text)|(stop|no longer|off|end|block|leave|received) .*(text|messag|list|offer|promo|marketing|hear))/,
)
export const CONTINUATION =
  /계속|진행|등록|처리|신청|접수|저장|적용|승인|확[인정]|조회|완료|마치|마무리|\b(continue|proceed|confirm|complete|finish|finali[sz]e|submit|save|apply|official|sure|security|verify|start|begin|locate|find|look)/
export const CONCESSION = /그래도|그대로|\b(anyway|still)\b/
export const CURRENT_NUMBER = /[거하주]신(전화)?번호|이번호|발신|사용중|통화중|this (number|phone)|calling (from|on)/
export const AFFIRMATION = combinePatterns(
  ...[CONTINUATION, CONCESSION, CURRENT_NUMBER, TEXT_CHANNEL],
  /^$|^[예네](?!약)|맞|그[렇러럼]|^원하|^동의|동의하시|확실|일치|이해|(틀림|이상|문제)[이가]?없|이대로|본인|좋으|번호|전부|둘다/,
  /\b(yes|correct|right|ahead|so|add|is (you|yours|it)|the 1|agree|accept|go on|both|everything|good|fine|ok(ay)?|understand|lock|(does|do|handle|care of) (it|that))\b/,
)
export const MATCH = /맞|일치|\b(correct|right)\b/
export const OPERATOR = /상담원|상담사|\b(agent|representative|operator)\b/
/** Matches an action that leaves the opt-out: an undo, a person, a repeat or an exit. */
export const DIGRESSION = /취소|해제|상담|직원|문의|듣|들으|\b(undo|agent|representative|operator|speak|talk|repeat)\b/
export const NEGATION = /아[니닌]|않|괜찮|됐|^(제안을)?(거절|사양)|\b(no|not|otherwise)\b/
export const CORRECTION = combinePatterns(
  NEGATION,
  /다[른르시]|틀|잘못|입력|[변수정][경정]|바[꾸꿀]|그외|새|고치|\b(different|another|other|wrong|incorrect|enter|again|change|edit|over|correct it|new|fix|retype|redo)\b/,
)
export const NAVIGATION = combinePatterns(
  AD_NOUN,
  MESSAGE_NOUN,
  /설정|관리|정보변경|관련|관한|메뉴|기타|그[외밖]|다음|건너|넘어|생략|계속|한국어|우리말|휴대|핸드폰|개인|비회원|일반고객/,
  /\b(preferences?|settings?|manage|about|options|choices|menu|else|other|skip|continue|english|mobile|cell|privacy|communication|contact you)/,
)
export const ENTRY =
  /입력|기입|키패드|[눌누][러르른]|찍어|넣[어으]|남겨|\b(enter|key|type|dial|input|punch|provide|press|tap|put|give|keypad|followed by)/
export const CODE =
  /인증|코드|고유|식별|승인|업체|매장|숫자|(문자|메시지|광고|발송).*(번호|자리)|번호.*자리|(?<!수신)거부번호|\b(code|id|reference|digits)\b|\b(number|pin) .*(text|message)/
export const CODE_NOUN = /(인증|고유|식별|승인|업체|매장|발송자)번호|코드|\b(code|id|reference)\b(?<!area code)/
export const PRINTED_CODE =
  /(문자|메시지).{0,8}(적힌|기재|표[시기]|안내된)|\b(printed|shown) (in|at|on) .*(text|message)/
/** Matches a digit count that is too small for a whole phone number. */
export const SHORT_DIGIT_COUNT = /(?<![\d열])([1-7]|[두세네]|다섯|여섯|일곱)자리|\b[1-7] digit/
export const PHONE_NOUN = /전화|휴대|핸드폰|연락처|공일공|010|(열한|11)자리|\b(phone|telephone|mobile|cell)\b/
export const NUMBER_NOUN = /번호|연락처|자리|\b(number|digits|mobile)\b/
/** Matches a request whose object is in the sentence before it. */
export const ANAPHORIC_ENTRY =
  /(^| )(지금|이제|바로|처음부터|다시|천천히)*(입력(?!하[신실]|[한된할이을])|(?<=다시)(눌러|누르))|\b(enter|key|type|dial|punch) (it|that|them)\b/
/** Matches a number as the object of an entry verb, with no condition between them. */
export const NUMBER_ENTRY = combinePatterns(
  /(번호|연락처|자리)((?!려면|시면|으면|니다).){0,40}(입력|기입|키패드|[눌누][러르른]|찍[어으]|넣[어으]|남겨(?=.*<))/,
  /\b(enter|key|type|dial|input|punch|provide|press|tap|put|give)\b[^<]*\b(number|digits|mobile)\b|\bnumber\b[^<]*followed by/,
  new RegExp(`(번호|연락처|자릿수|\\bnumber).*(${ANAPHORIC_ENTRY.source})`),
)
export const NUMBER_PART = {
  phone: /^/,
  'phone-last-4': /뒷|뒤|끝|마지막|\b(last|final)\b/,
  'phone-without-010': /제외|빼|뺀|뺏|없이|나머지|(여덟|8)자리|\b(without|omit|except|leave|8 digits)/,
}
/** Matches the words that say what an entry is for. */
export const STATED_PURPOSE =
  /[^,]{0,12}([실할릴을](?=(분은|고객님[의은]|휴대폰|휴대|전화)*(번호|연락처))|려면|위해|위하여)|^(to|for) [^,]*|(?<=number |> )(to|and we) [^,]*/
export const PRIVATE_DATA = combinePatterns(
  /주민(등록|번호)|생년|생일|출생|비밀|(카드|계좌|회원|고객|여권|면허|우편)번호|카드의?[뒤뒷앞마]|방금.*보내/,
  /\b(social security|birth|(card|account|member(ship)?) number|pin\b|passw|zip|1 time|just sent)/,
)
export const OTHER_PURPOSE = combinePatterns(
  COMMITMENT,
  /(경품|사은품|당첨|적립|추천)(?!.{0,4}(광고|문자))|(?<!시)지인|친구|가족|회신|콜백|(상담|연락|쿠폰|혜택)[을를]?(받으[실시](?!수없|지)|드[리릴](?!지)|예약|신청)/,
  /\b(friend|call ?back|call you back|win|gift|claim|quote|balance)\b/,
)
export const DENIAL = /않|없|아닌|\b(not|never|no)\b/
export const SIDE_EFFECT =
  /(수수료|이용료|(?<!통화)요금|비용|원이).*(부과|청구|결제|발생)[되됩합]|(함께|같이|도)(해지|탈퇴)[되됩]|\b(fee|charged|also (cancel|close|enrol))/
/** Matches a statement that may qualify a confirmation before it, unlike opening hours or another sender's ads. */
export const OPT_OUT_REFERENCE =
  /^(?!다른(업체|번호)).*(거부|차단|설정|광고|문자|발송|수신|기간|적용|요청|신청|처리|등록|저장|완료|반영|접수|실패|\b(opt|unsubscri|request|it\b|this|that|only|text|messag|remov|block|preference|sav|process|complet|confirm))/

/** The source text of the patterns whose words the recognition error correction must not replace. */
export const EVIDENCE_SOURCES = combinePatterns(
  ...[ADVERTISING, ESSENTIAL_OBJECT, STOP, KOREAN_HEAD_NOUN, KOREAN_GENERIC_MODIFIER, EXCLUDED_PART, REVERSAL, OPT_IN],
  ...[TIME_LIMIT, OTHER_CHANNEL, COMPLETION, NON_COMPLETION, NAVIGATION, PRIVATE_DATA, OTHER_PURPOSE],
).source
