BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE claims (
	claim VARCHAR(64) NOT NULL, 
	repeat VARCHAR(32) NOT NULL, 
	run_id VARCHAR(32) NOT NULL, 
	line INTEGER NOT NULL, 
	PRIMARY KEY (claim, repeat)
);
INSERT INTO "claims" VALUES('55be72e1114384d247d426591a3ea4f07196bb9709dd754aefdfd7c8e3c546da','','da168a3b',2);
INSERT INTO "claims" VALUES('0ee8ba85e10aff0655665b9e7f0d73a09fbc0709d8b578f1ccadf8cbced8e9ee','','da168a3b',3);
INSERT INTO "claims" VALUES('8767dd2cc929579e928cf67426123d377e03a3008ff9ebbbadf490ca68fdd8f8','','3fd546cc',2);
CREATE TABLE events (
	id INTEGER NOT NULL, 
	run_id VARCHAR(32) NOT NULL, 
	time VARCHAR(32) NOT NULL, 
	kind VARCHAR(32) NOT NULL, 
	version INTEGER NOT NULL, 
	data JSON NOT NULL, 
	line INTEGER, 
	PRIMARY KEY (id)
);
INSERT INTO "events" VALUES(1,'da168a3b','2026-12-26T07:25:17.267+00:00','run',1,'{"flow":"book","status":"running"}',NULL);
INSERT INTO "events" VALUES(2,'da168a3b','2026-12-26T07:25:17.278+00:00','step',1,'{"step":"steps/1","where":"book.yaml:4","verb":"call","control":"call app.py:check","place":"@FOLDER@/app.py","decision":"allow","verdict":"verified","message":"check returned","ms":2}',2);
INSERT INTO "events" VALUES(3,'da168a3b','2026-12-26T07:25:17.278+00:00','intent',1,'{"step":"steps/2","control":"call app.py:book"}',2);
INSERT INTO "events" VALUES(4,'da168a3b','2026-12-26T07:25:17.283+00:00','step',1,'{"step":"steps/2","where":"book.yaml:6","verb":"call","control":"call app.py:book","place":"@FOLDER@/app.py","commit":true,"decision":"allow","approver":"--yes","verdict":"verified","message":"book returned","ms":5}',2);
INSERT INTO "events" VALUES(5,'da168a3b','2026-12-26T07:25:17.285+00:00','intent',1,'{"step":"steps/4","control":"call app.py:book"}',2);
INSERT INTO "events" VALUES(6,'da168a3b','2026-12-26T07:25:17.288+00:00','step',1,'{"step":"steps/4","where":"book.yaml:11","verb":"call","control":"call app.py:book","place":"@FOLDER@/app.py","commit":true,"decision":"allow","approver":"--yes","verdict":"verified","message":"book returned","ms":4}',2);
INSERT INTO "events" VALUES(7,'da168a3b','2026-12-26T07:25:17.288+00:00','row',1,'{"status":"done","code":null,"message":""}',2);
INSERT INTO "events" VALUES(8,'da168a3b','2026-12-26T07:25:17.292+00:00','step',1,'{"step":"steps/1","where":"book.yaml:4","verb":"call","control":"call app.py:check","place":"@FOLDER@/app.py","decision":"allow","verdict":"verified","message":"check returned","ms":1}',3);
INSERT INTO "events" VALUES(9,'da168a3b','2026-12-26T07:25:17.292+00:00','intent',1,'{"step":"steps/2","control":"call app.py:book"}',3);
INSERT INTO "events" VALUES(10,'da168a3b','2026-12-26T07:25:17.295+00:00','step',1,'{"step":"steps/2","where":"book.yaml:6","verb":"call","control":"call app.py:book","place":"@FOLDER@/app.py","commit":true,"decision":"allow","approver":"--yes","verdict":"verified","message":"book returned","ms":2}',3);
INSERT INTO "events" VALUES(11,'da168a3b','2026-12-26T07:25:17.295+00:00','intent',1,'{"step":"steps/4","control":"call app.py:book"}',3);
INSERT INTO "events" VALUES(12,'da168a3b','2026-12-26T07:25:17.298+00:00','step',1,'{"step":"steps/4","where":"book.yaml:11","verb":"call","control":"call app.py:book","place":"@FOLDER@/app.py","commit":true,"decision":"allow","approver":"--yes","verdict":"verified","message":"book returned","ms":3}',3);
INSERT INTO "events" VALUES(13,'da168a3b','2026-12-26T07:25:17.298+00:00','row',1,'{"status":"done","code":null,"message":""}',3);
INSERT INTO "events" VALUES(14,'da168a3b','2026-12-26T07:25:17.301+00:00','step',1,'{"step":"steps/1","where":"book.yaml:4","verb":"call","control":"call app.py:check","place":"@FOLDER@/app.py","decision":"allow","verdict":"failed","code":"app_error","message":"app.py:48 raised ValueError: bad is no good.","ms":1}',4);
INSERT INTO "events" VALUES(15,'da168a3b','2026-12-26T07:25:17.301+00:00','row',1,'{"status":"failed","code":"app_error","message":"book.yaml:4: app.py:48 raised ValueError: bad is no good. Nothing was saved."}',4);
INSERT INTO "events" VALUES(16,'da168a3b','2026-12-26T07:25:17.303+00:00','run',1,'{"flow":"book","status":"failed"}',NULL);
INSERT INTO "events" VALUES(17,'3fd546cc','2026-12-26T07:25:17.329+00:00','run',1,'{"flow":"book","status":"running"}',NULL);
INSERT INTO "events" VALUES(18,'3fd546cc','2026-12-26T07:25:17.334+00:00','step',1,'{"step":"steps/1","where":"book.yaml:4","verb":"call","control":"call app.py:check","place":"@FOLDER@/app.py","decision":"allow","verdict":"verified","message":"check returned","ms":2}',2);
INSERT INTO "events" VALUES(19,'3fd546cc','2026-12-26T07:25:17.334+00:00','intent',1,'{"step":"steps/2","control":"call app.py:book"}',2);
INSERT INTO "events" VALUES(20,'3fd546cc','2026-12-26T07:25:17.337+00:00','step',1,'{"step":"steps/2","where":"book.yaml:6","verb":"call","control":"call app.py:book","place":"@FOLDER@/app.py","commit":true,"decision":"allow","approver":"--yes","verdict":"verified","message":"book returned","ms":3}',2);
INSERT INTO "events" VALUES(21,'3fd546cc','2026-12-26T07:25:17.338+00:00','intent',1,'{"step":"steps/4","control":"call app.py:book"}',2);
INSERT INTO "events" VALUES(22,'3fd546cc','2026-12-26T07:25:17.340+00:00','step',1,'{"step":"steps/4","where":"book.yaml:11","verb":"call","control":"call app.py:book","place":"@FOLDER@/app.py","commit":true,"decision":"allow","approver":"--yes","verdict":"in_doubt","code":"app_error","message":"app.py:29 raised ConnectionError: the line dropped. It may have taken effect.","ms":2}',2);
INSERT INTO "events" VALUES(23,'3fd546cc','2026-12-26T07:25:17.340+00:00','row',1,'{"status":"in_doubt","code":"app_error","message":"book.yaml:11: app.py:29 raised ConnectionError: the line dropped. It may have taken effect. Look in the application, then \"surehand settle 3fd546cc 2 done\" or \"not-done\"."}',2);
INSERT INTO "events" VALUES(24,'3fd546cc','2026-12-26T07:25:17.342+00:00','run',1,'{"flow":"book","status":"in_doubt"}',NULL);
INSERT INTO "events" VALUES(25,'7314d7d8','2026-12-26T07:25:17.366+00:00','run',1,'{"flow":"book","status":"running"}',NULL);
INSERT INTO "events" VALUES(26,'7314d7d8','2026-12-26T07:25:17.371+00:00','step',1,'{"step":"steps/1","where":"book.yaml:4","verb":"call","control":"call app.py:check","place":"@FOLDER@/app.py","decision":"allow","verdict":"verified","message":"check returned","ms":1}',2);
INSERT INTO "events" VALUES(27,'7314d7d8','2026-12-26T07:25:17.376+00:00','step',1,'{"step":"steps/2","where":"book.yaml:6","verb":"call","control":"call app.py:book","place":"@FOLDER@/app.py","commit":true,"decision":"ask","verdict":"skipped","message":"The row stopped here."}',2);
INSERT INTO "events" VALUES(28,'7314d7d8','2026-12-26T07:25:17.377+00:00','row',1,'{"status":"awaiting_human","code":null,"message":"Waits for a person: call app.py:book, as the step says \"commit: true\"."}',2);
INSERT INTO "events" VALUES(29,'7314d7d8','2026-12-26T07:25:17.378+00:00','run',1,'{"flow":"book","status":"awaiting_human"}',NULL);
INSERT INTO "events" VALUES(30,'f6503b7c','2026-12-26T07:25:17.402+00:00','run',1,'{"flow":"book","status":"running"}',NULL);
INSERT INTO "events" VALUES(31,'f6503b7c','2026-12-26T07:25:17.406+00:00','step',1,'{"step":"steps/1","where":"book.yaml:4","verb":"call","control":"call app.py:check","place":"@FOLDER@/app.py","decision":"allow","verdict":"verified","message":"check returned","ms":2}',2);
INSERT INTO "events" VALUES(32,'f6503b7c','2026-12-26T07:25:17.412+00:00','step',1,'{"step":"steps/2","where":"book.yaml:6","verb":"call","control":"call app.py:book","place":"@FOLDER@/app.py","commit":true,"decision":"ask","verdict":"skipped","message":"The row stopped here."}',2);
INSERT INTO "events" VALUES(33,'f6503b7c','2026-12-26T07:25:17.412+00:00','row',1,'{"status":"awaiting_human","code":null,"message":"Waits for a person: call app.py:book, as the step says \"commit: true\"."}',2);
INSERT INTO "events" VALUES(34,'f6503b7c','2026-12-26T07:25:17.414+00:00','run',1,'{"flow":"book","status":"awaiting_human"}',NULL);
INSERT INTO "events" VALUES(35,'f6503b7c','2026-12-26T07:25:17.424+00:00','answer',1,'{"step":"steps/2","place":"@FOLDER@/app.py","control":"call app.py:book","decision":"approved","approver":"operator","for_all":true}',2);
CREATE TABLE intents (
	run_id VARCHAR(32) NOT NULL, 
	line INTEGER NOT NULL, 
	position VARCHAR(512) NOT NULL, 
	number INTEGER NOT NULL, 
	kind VARCHAR(16) NOT NULL, 
	fate VARCHAR(16) NOT NULL, 
	label TEXT NOT NULL, 
	sender TEXT NOT NULL, 
	sending BOOLEAN NOT NULL, 
	PRIMARY KEY (run_id, line, position)
);
INSERT INTO "intents" VALUES('da168a3b',2,'steps/2',1,'commit','done','call app.py:book','',0);
INSERT INTO "intents" VALUES('da168a3b',2,'steps/4',2,'commit','done','call app.py:book','',0);
INSERT INTO "intents" VALUES('da168a3b',3,'steps/2',1,'commit','done','call app.py:book','',0);
INSERT INTO "intents" VALUES('da168a3b',3,'steps/4',2,'commit','done','call app.py:book','',0);
INSERT INTO "intents" VALUES('3fd546cc',2,'steps/2',1,'commit','done','call app.py:book','',0);
INSERT INTO "intents" VALUES('3fd546cc',2,'steps/4',2,'commit','open','call app.py:book','',0);
CREATE TABLE items (
	run_id VARCHAR(32) NOT NULL, 
	claim VARCHAR(64) NOT NULL, 
	PRIMARY KEY (run_id, claim)
);
CREATE TABLE pictures (
	run_id VARCHAR(32) NOT NULL, 
	name TEXT NOT NULL, 
	png BLOB NOT NULL, 
	PRIMARY KEY (run_id, name)
);
CREATE TABLE questions (
	id INTEGER NOT NULL, 
	run_id VARCHAR(32) NOT NULL, 
	line INTEGER NOT NULL, 
	position VARCHAR(512) NOT NULL, 
	fingerprint VARCHAR(64) NOT NULL, 
	breadth TEXT NOT NULL, 
	question JSON NOT NULL, 
	state VARCHAR(16) NOT NULL, 
	for_all BOOLEAN NOT NULL, 
	answered_by TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "questions" VALUES(1,'7314d7d8',2,'steps/2','f35f5202a3ff0c9ac37d41fda663d02168cf6f88cd0bd681c1b282f3569f4fa2','steps/2 @FOLDER@/app.py','{"kind":"commit","reason":"the step says \"commit: true\"","place":"@FOLDER@/app.py","control":"call app.py:book","values":{"code":"W"},"input":null,"run_id":"7314d7d8","row":2,"step":"steps/2","picture":""}','open',0,'','');
INSERT INTO "questions" VALUES(2,'f6503b7c',2,'steps/2','c384c4c9a589b0c673b760cdd4d7c11d119f262dbabd2273f454484811431aa1','steps/2 @FOLDER@/app.py','{"kind":"commit","reason":"the step says \"commit: true\"","place":"@FOLDER@/app.py","control":"call app.py:book","values":{"code":"Y"},"input":null,"run_id":"f6503b7c","row":2,"step":"steps/2","picture":""}','approved',1,'operator','');
CREATE TABLE rows (
	run_id VARCHAR(32) NOT NULL, 
	line INTEGER NOT NULL, 
	destination TEXT NOT NULL, 
	data JSON NOT NULL, 
	status VARCHAR(16) NOT NULL, 
	message TEXT NOT NULL, 
	"key" TEXT, 
	code VARCHAR(32), 
	names JSON, 
	outputs JSON, 
	holder TEXT, 
	PRIMARY KEY (run_id, line)
);
INSERT INTO "rows" VALUES('da168a3b',2,'','{"cells":{"Code":"007","Price":{"$surehand":["decimal","1.25"]},"Day":{"$surehand":["date","2026-05-12"]}}}','done','','007',NULL,'{"number":"N-007","sum":{"$surehand":["decimal","2.50"]},"due":{"$surehand":["date","2026-06-12"]}}','{"number":"N-007"}',NULL);
INSERT INTO "rows" VALUES('da168a3b',3,'','{"cells":{"Code":"王","Price":{"$surehand":["decimal","1.25"]},"Day":{"$surehand":["date","2026-05-12"]}}}','done','','王',NULL,'{"number":"N-\u738b","sum":{"$surehand":["decimal","2.50"]},"due":{"$surehand":["date","2026-06-12"]}}','{"number":"N-\u738b"}',NULL);
INSERT INTO "rows" VALUES('da168a3b',4,'','{"cells":{"Code":"bad","Price":{"$surehand":["decimal","1.25"]},"Day":{"$surehand":["date","2026-05-12"]}}}','failed','book.yaml:4: app.py:48 raised ValueError: bad is no good. Nothing was saved.','bad','app_error','{}','{}',NULL);
INSERT INTO "rows" VALUES('3fd546cc',2,'','{"cells":{"Code":"D","Price":{"$surehand":["decimal","1.25"]},"Day":{"$surehand":["date","2026-05-12"]}}}','in_doubt','book.yaml:11: app.py:29 raised ConnectionError: the line dropped. It may have taken effect. Look in the application, then "surehand settle 3fd546cc 2 done" or "not-done".','D','app_error','{"number":"N-D","sum":{"$surehand":["decimal","2.50"]},"due":{"$surehand":["date","2026-06-12"]}}','{"number":"N-D"}',NULL);
INSERT INTO "rows" VALUES('7314d7d8',2,'','{"cells":{"Code":"W","Price":{"$surehand":["decimal","1.25"]},"Day":{"$surehand":["date","2026-05-12"]}}}','awaiting_human','Waits for a person: call app.py:book, as the step says "commit: true".','W',NULL,'{}','{}',NULL);
INSERT INTO "rows" VALUES('f6503b7c',2,'','{"cells":{"Code":"Y","Price":{"$surehand":["decimal","1.25"]},"Day":{"$surehand":["date","2026-05-12"]}}}','awaiting_human','Waits for a person: call app.py:book, as the step says "commit: true".','Y',NULL,'{}','{}',NULL);
CREATE TABLE runs (
	id VARCHAR(32) NOT NULL, 
	flow TEXT NOT NULL, 
	status VARCHAR(16) NOT NULL, 
	"plan" JSON NOT NULL, 
	epoch INTEGER NOT NULL, 
	created VARCHAR(32) NOT NULL, 
	updated VARCHAR(32) NOT NULL, 
	problem JSON, 
	request VARCHAR(16), 
	workflow TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "runs" VALUES('da168a3b','book','failed','{"path":"@FOLDER@/book.yaml","sources":{"@FOLDER@/book.yaml":"\nkey: \"{{ row.Code }}\"\nsteps:\n  - call: app.py:check\n    args: [\"{{ row.Code }}\"]\n  - call: app.py:book\n    args: {code: \"{{ row.Code }}\"}\n    commit: true\n    save_as: number\n  - set: {sum: \"{{ row.Price * 2 }}\", due: \"{{ row.Day | add_months(1) }}\"}\n  - {call: \"app.py:book\", args: [\"{{ row.Code }} {{ sum }} {{ due }}\"], commit: true}\n"},"vars":{},"now":{"$surehand":["datetime","2026-12-26T07:25:17"]},"rows_file":"@FOLDER@/rows.xlsx","reading":{},"columns":["Code","Price","Day"],"results":"","author":"person","started_by":"person","yes":true,"dry_run":false,"again":false,"parallel":1,"rate":null,"queue":"","open_fields":false,"watch":false,"pruned":false}',1,'2026-12-26T07:25:17.202+00:00','2026-12-26T07:25:17.302+00:00',NULL,NULL,NULL);
INSERT INTO "runs" VALUES('3fd546cc','book','in_doubt','{"path":"@FOLDER@/book.yaml","sources":{"@FOLDER@/book.yaml":"\nkey: \"{{ row.Code }}\"\nsteps:\n  - call: app.py:check\n    args: [\"{{ row.Code }}\"]\n  - call: app.py:book\n    args: {code: \"{{ row.Code }}\"}\n    commit: true\n    save_as: number\n  - set: {sum: \"{{ row.Price * 2 }}\", due: \"{{ row.Day | add_months(1) }}\"}\n  - {call: \"app.py:book\", args: [\"{{ row.Code }} {{ sum }} {{ due }}\"], commit: true}\n"},"vars":{},"now":{"$surehand":["datetime","2026-12-26T07:25:17"]},"rows_file":"@FOLDER@/rows.xlsx","reading":{},"columns":["Code","Price","Day"],"results":"","author":"person","started_by":"person","yes":true,"dry_run":false,"again":false,"parallel":1,"rate":null,"queue":"","open_fields":false,"watch":false,"pruned":false}',1,'2026-12-26T07:25:17.323+00:00','2026-12-26T07:25:17.342+00:00',NULL,NULL,NULL);
INSERT INTO "runs" VALUES('7314d7d8','book','awaiting_human','{"path":"@FOLDER@/book.yaml","sources":{"@FOLDER@/book.yaml":"\nkey: \"{{ row.Code }}\"\nsteps:\n  - call: app.py:check\n    args: [\"{{ row.Code }}\"]\n  - call: app.py:book\n    args: {code: \"{{ row.Code }}\"}\n    commit: true\n    save_as: number\n  - set: {sum: \"{{ row.Price * 2 }}\", due: \"{{ row.Day | add_months(1) }}\"}\n  - {call: \"app.py:book\", args: [\"{{ row.Code }} {{ sum }} {{ due }}\"], commit: true}\n"},"vars":{},"now":{"$surehand":["datetime","2026-12-26T07:25:17"]},"rows_file":"@FOLDER@/rows.xlsx","reading":{},"columns":["Code","Price","Day"],"results":"","author":"person","started_by":"person","yes":false,"dry_run":false,"again":false,"parallel":1,"rate":null,"queue":"","open_fields":false,"watch":false,"pruned":false}',1,'2026-12-26T07:25:17.360+00:00','2026-12-26T07:25:17.378+00:00',NULL,NULL,NULL);
INSERT INTO "runs" VALUES('f6503b7c','book','awaiting_human','{"path":"@FOLDER@/book.yaml","sources":{"@FOLDER@/book.yaml":"\nkey: \"{{ row.Code }}\"\nsteps:\n  - call: app.py:check\n    args: [\"{{ row.Code }}\"]\n  - call: app.py:book\n    args: {code: \"{{ row.Code }}\"}\n    commit: true\n    save_as: number\n  - set: {sum: \"{{ row.Price * 2 }}\", due: \"{{ row.Day | add_months(1) }}\"}\n  - {call: \"app.py:book\", args: [\"{{ row.Code }} {{ sum }} {{ due }}\"], commit: true}\n"},"vars":{},"now":{"$surehand":["datetime","2026-12-26T07:25:17"]},"rows_file":"@FOLDER@/rows.xlsx","reading":{},"columns":["Code","Price","Day"],"results":"","author":"person","started_by":"person","yes":false,"dry_run":false,"again":false,"parallel":1,"rate":null,"queue":"","open_fields":false,"watch":false,"pruned":false}',1,'2026-12-26T07:25:17.395+00:00','2026-12-26T07:25:17.414+00:00',NULL,NULL,NULL);
CREATE TABLE schedules (
	name TEXT NOT NULL, 
	flow TEXT NOT NULL, 
	"plan" JSON NOT NULL, 
	PRIMARY KEY (name)
);
CREATE INDEX questions_by_run ON questions (run_id, state);
CREATE INDEX events_by_run ON events (run_id, line);
COMMIT;
