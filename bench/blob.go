//go:build unix

package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blockblob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/sas"
	"golang.org/x/sync/errgroup"

	"spend/internal/bill"
)

var listening = regexp.MustCompile(`successfully listens on (http://127\.0\.0\.1:\d+)`)

// withContainer starts Azurite on loopback for one action, and gives it an empty container and its URL with a SAS.
func (b *bench) withContainer(action func(c *container.Client, url string) error) error {
	ctx, stop := context.WithCancel(b.ctx)
	defer stop()
	key := base64.StdEncoding.EncodeToString([]byte(rand.Text()))
	server := exec.CommandContext(ctx, filepath.Join(b.azuriteTools, "azurite-blob"),
		"--blobHost", "127.0.0.1", "--blobPort", "0", "--inMemoryPersistence", "--disableTelemetry",
		"--skipApiVersionCheck", "--silent")
	server.Env = append(os.Environ(), "AZURITE_ACCOUNTS=bench:"+key)
	output, err := server.StdoutPipe()
	if err = errors.Join(err, server.Start()); err != nil {
		return fmt.Errorf("start Azurite, which make bench installs: %w", err)
	}
	defer func() { stop(); _ = server.Wait() }()
	var address []string
	for lines := bufio.NewScanner(output); address == nil; address = listening.FindStringSubmatch(lines.Text()) {
		if !lines.Scan() {
			return errors.New("azurite-blob ended without listening")
		}
	}
	go func() { _, _ = io.Copy(io.Discard, output) }()
	credential, err := container.NewSharedKeyCredential("bench", key)
	if err != nil {
		return err
	}
	c, err := container.NewClientWithSharedKeyCredential(address[1]+"/bench/exports", credential, nil)
	if err != nil {
		return err
	}
	if _, err := c.Create(ctx, nil); err != nil {
		return err
	}
	url, err := c.GetSASURL(sas.ContainerPermissions{Read: true, List: true}, time.Now().Add(24*time.Hour), nil)
	if err != nil {
		return err
	}
	return action(c, url)
}

func (b *bench) azurite() error {
	e, err := b.export(lastMonth, plain)
	if err != nil {
		return err
	}
	return b.withContainer(func(c *container.Client, url string) error {
		part := filepath.Base(e.part)
		if err := errors.Join(b.upload(c, e.part), b.upload(c, filepath.Join(e.folder, "manifest.json"))); err != nil {
			return err
		}
		download := command{
			args: []string{
				"curl", "--silent", "--fail", "--noproxy", "*", "--output", os.DevNull,
				strings.Replace(url, "?", "/run/"+part+"?", 1),
			},
		}
		taken, err := b.inTurn(b.load(url, b.path("store-blob"), e.total), download,
			b.load(e.folder, b.path("store-one"), e.total))
		if err != nil {
			return err
		}
		beside, slower := "download alone, the slower", taken[1]
		if taken[2].median(wall) > slower.median(wall) {
			beside, slower = "local ingest, the slower", taken[2]
		}
		printBeside("Ingest a million lines from Azurite", taken[0], beside, slower, wall, 1.3)
		return nil
	})
}

func (b *bench) upload(c *container.Client, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = c.NewBlockBlobClient("run/"+filepath.Base(path)).
		UploadFile(b.ctx, file, &blockblob.UploadFileOptions{BlockSize: 4 << 20})
	return err
}

func (b *bench) superseded() error {
	return b.withContainer(func(c *container.Client, url string) error {
		blobs, want, err := b.uploadDailyRuns(c)
		if err != nil {
			return err
		}
		store := b.path("store-superseded")
		taken, err := b.inTurn(b.load(url, store, want), b.unchanged(url, store))
		if err == nil {
			printAlone(fmt.Sprintf("Ingest %d blobs of daily runs from Azurite", blobs), taken[0])
			printAlone("The next night, with nothing new", taken[1])
		}
		return err
	})
}

// uploadDailyRuns writes what ten subscriptions' daily exports pile up in 25 months when overwriting is off.
// It returns the total of each month's last run.
func (b *bench) uploadDailyRuns(c *container.Client) (blobs int, want total, err error) {
	uploads, ctx := errgroup.WithContext(b.ctx)
	uploads.SetLimit(8)
	put := func(name string, content []byte) {
		blobs++
		uploads.Go(func() error {
			_, err := c.NewBlockBlobClient(name).UploadBuffer(ctx, content, nil)
			return err
		})
	}
	parts := []string{"part_0_0001.csv", "part_1_0001.csv", "part_2_0001.csv"}
	for subscription := range 10 {
		one := []series{describe(kinds[0], kinds[0].meters[0], "vm", regions[0], subscription, "rg-data", "")}
		for day := (lastMonth - 24).First(); day <= lastMonth.Last() && ctx.Err() == nil; day++ {
			period := bill.Period{First: day.Month().First(), Last: day}
			r := exportRun{
				fmt.Sprint("daily-", subscription), "/subscriptions/" + guid("subscription", subscription),
				"ActualCost", period, day + 1,
			}
			var content bytes.Buffer
			each, _ := writeLines(&content, one, period, period.Len()) // a buffer takes everything
			for _, part := range parts {
				put(path.Join(r.folder(), part), content.Bytes())
				if day == day.Month().Last() {
					want = want.plus(each)
				}
			}
			put(path.Join(r.folder(), "manifest.json"), r.manifest(each.Lines, parts...))
		}
	}
	return blobs, want, uploads.Wait()
}
