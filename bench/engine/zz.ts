import { readFileSync } from 'node:fs';
import { judgeCall, shellCall } from '@/tests/support/cases';
import { memoryFacts } from '@/core/effects/memory-facts';
import { Budget } from '@/core/shell/limits';
const by = new Map<string, number>(); const o = Budget.prototype.spend;
if (process.env.BY) Budget.prototype.spend = function (n = 1) { const k = new Error().stack!.split('\n').slice(2,4).map(l=>l.trim().split(' ')[1]).join('<'); by.set(k, (by.get(k) ?? 0) + n); return o.call(this, n); };
for (const f of ['xdg-open','xdg-mime','gettextize','xdg-email','xdg-settings','apt-key','gpgrt-config','xdg-desktop-icon']) for (const top of [0,1]) { const t = readFileSync('/usr/bin/'+f,'utf8'); const facts = memoryFacts({files:{'x.sh':t}}); by.clear(); const u=process.cpuUsage();
 const r = judgeCall(shellCall(top ? t : 'sh x.sh foo', facts), facts); console.log(f, top, r.rules.join(), process.cpuUsage(u).user/1000, [...by].sort((a,b)=>b[1]-a[1]).slice(0,4).map(([k,v])=>k+' '+Math.round(v)).join(' | ')); }
