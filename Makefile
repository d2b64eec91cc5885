# For GNU make. Every option of brane is an upper-case variable here: make hero K=4 D=4 N=10

BRANE = node dist/cli/brane.cjs
GIFPX ?= 440
export GIFPX

# Each variable on the command line becomes key="$$KEY". Make exports those variables, so the shell
# takes their values as text. BQN, GIFCOL and SN are the original's; the first two have no use here.
given = $(filter-out BQN GIFCOL GIFPX SN,$(foreach name,$(.VARIABLES),$(if $(findstring command line,$(origin $(name))),$(name))))
option = $(shell echo $(1) | tr A-Z a-z)="$$$(1)"
OPTIONS = $(foreach name,$(given),$(call option,$(name)))
# A default, unless its variable is given.
unless = $(if $(filter $(1),$(given)),,$(2))
STEPS_96 = $(call unless,STEPS,steps=96)

.PHONY: hero frames gif mp4 search assets site test test-slow test-install bench build clean

hero: build
	@node dist/tasks/hero.js $(OPTIONS)

frames: build
	@$(BRANE) $(STEPS_96) $(call unless,OUT,out=frames) $(OPTIONS)

gif: build
	@$(BRANE) $(STEPS_96) $(call unless,PX,px="$$GIFPX") $(call unless,OUT,out=assets/hero.gif) $(OPTIONS)

mp4: build
	@$(BRANE) $(STEPS_96) $(call unless,OUT,out=out/brane.mp4) $(OPTIONS)

search: build
	@$(BRANE) search $(if $(SN),n="$$SN") $(OPTIONS)

assets: hero search
	@node dist/tasks/assets.js

site: build
	@node dist/tasks/site.js $(if $(filter OUT,$(given)),"$$OUT")

test: build
	@npx vitest run --project quick

test-slow: build
	@npx vitest run --project slow

test-install: build
	@npx vitest run --project install

bench: build
	@node test/bench/bench.js

build: dist/.built

node_modules/.package-lock.json: package-lock.json
	npm ci --include=dev --ignore-scripts --no-audit --no-fund

dist/.built: node_modules/.package-lock.json tsconfig.json $(shell find src assets/patterns -type f)
	npm run --silent build
	@touch $@

# Removes the build, and of frames/ and out/ only what brane wrote.
clean:
	@[ ! -f frames/.brane-frames ] || { $(MAKE) -s build && node dist/tasks/clean.js; }
	rm -rf dist out/brane.mp4
	@rmdir frames out 2>/dev/null || true
